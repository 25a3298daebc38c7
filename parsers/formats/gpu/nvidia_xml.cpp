#include "parsers/formats/gpu/gpu_tree.h"

#include <QXmlStreamReader>

#include <algorithm>

namespace oddnode::formats {
namespace {

/// nvidia-smi's own output is six deep.
constexpr std::size_t deepest = 32;

bool starts(const Input& input) {
    return input.first.starts_with('<') &&
           (contains(input.first.substr(0, 200), "nvidia_smi_log") ||
            (input.first.starts_with("<?xml") && contains(input.text(1).substr(0, 200), "nvidia_smi_log")));
}

std::size_t endOf(const Input& input) {
    std::size_t end = 1;
    while (!contains(input.text(end - 1), "</nvidia_smi_log>") && !input.text(end).starts_with("<?xml") &&
           (input.text(end).starts_with('<') || input.text(end + 1).starts_with('<'))) {
        ++end;
    }
    return end;
}

class XmlReader {
public:
    XmlReader(TextLines lines, GpuTree& tree) : m_lines(lines), m_tree(tree) {
        std::string text;
        for (const TextLine& line : lines) {
            text.append(trimmed(line.text)) += '\n';
        }
        m_xml.addData(toQString(text));
    }

    /// Returns whether the root element was closed.
    bool read() {
        while (!m_xml.atEnd() && !isTooDeep()) {
            const QXmlStreamReader::TokenType token = m_xml.readNext();
            if (token == QXmlStreamReader::StartElement) {
                open();
            } else if (token == QXmlStreamReader::Characters) {
                m_text += m_xml.text();
            } else if (token == QXmlStreamReader::EndElement) {
                close();
                if (m_path.empty()) {
                    return true;
                }
            }
        }
        return false;
    }

    [[nodiscard]] bool isTooDeep() const { return m_path.size() > deepest; }
    [[nodiscard]] LineNumber line() const {
        return m_lines[std::clamp<std::size_t>(static_cast<std::size_t>(m_xml.lineNumber()), 1, m_lines.size()) - 1]
            .number;
    }

private:
    void open() {
        m_path.push_back(m_xml.name().toString().toStdString());
        m_text.clear();
        if (m_path.size() == 2 && m_path.back() == "gpu") {
            m_tree.startGpu(m_xml.attributes().value("id").toString().toStdString(), line());
        } else {
            m_tree.enter(m_path.back(), line());
        }
    }

    void close() {
        const std::string name = std::move(m_path.back());
        m_path.pop_back();
        if (name == "mig_device") {
            m_tree.leaveMigDevices();
        } else if (const QString value = m_text.trimmed(); !value.isEmpty() && !m_path.empty()) {
            m_tree.read(m_path.back(), name, value.toStdString(), line());
        }
        m_text.clear();
    }

    TextLines m_lines;
    GpuTree& m_tree;
    QXmlStreamReader m_xml;
    std::vector<std::string> m_path;
    QString m_text;
};

} // namespace

std::size_t readNvidiaXml(const Input& input, Output& output) {
    if (!starts(input)) {
        return 0;
    }
    const std::size_t end = endOf(input);
    GpuTree tree(input, output);
    XmlReader reader(input.lines.first(end), tree);
    const bool intact = reader.read();
    if (reader.isTooDeep()) {
        output.addProblem(concat(
            {"The XML is nested more than ", std::to_string(deepest), " deep at line ", output.shown(reader.line()),
             ", which nvidia-smi never writes. It was not read past that line. Run nvidia-smi -q -x again."}));
    } else if (!intact) {
        output.addCutOff("The XML of nvidia-smi", reader.line());
    }
    tree.finish(intact);
    return end;
}

} // namespace oddnode::formats
