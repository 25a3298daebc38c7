#include "parsers/formats/process/ps_columns.h"
#include "parsers/formats/process/tree_builder.h"

#include <algorithm>

namespace oddnode::formats {
namespace {

std::optional<std::int64_t> kibOf(Text printed) {
    const double number = leadingNumber(printed);
    if (std::isnan(number) || number > 1e12) {
        return std::nullopt;
    }
    const std::size_t power = Text("kmg").find(lowered(printed).back());
    return std::llround(number * std::pow(1024, power == nowhere ? 0 : static_cast<double>(power)));
}

/// Removes " |   \_ " and returns how far it reaches; 0 without it.
std::size_t takeTreeArt(Text& command) {
    const std::size_t art = command.find_first_not_of(" \t|");
    if (art == nowhere || !command.substr(art).starts_with("\\_")) {
        return 0;
    }
    command.remove_prefix(art + 2);
    return art + 1;
}

/// What a mail program moved to a line of its own.
bool continuesRow(Text text) {
    return !text.empty() && Text("/-\\|[").find(text.front()) != nowhere && !text.starts_with("---") && text != "--";
}

class PsReader {
public:
    PsReader(const Input& input, PsLayout layout, bool hasHeader)
        : m_input(input), m_layout(std::move(layout)), m_hasHeader(hasHeader), m_end(hasHeader ? 1 : 0) {}

    std::size_t read(Output& output) {
        // Without a header, a line of prose is all that parts the listings of two hosts.
        const std::size_t tolerated = m_hasHeader && std::ranges::count(m_layout, PsColumn::Pid) > 0 ? 2 : 0;
        LineNumber stray;
        for (std::size_t at = m_end; at < m_input.lines.size() && at <= m_end + tolerated; ++at) {
            if (!psLayoutOfHeader(m_input.text(at)).empty() || (at > m_end && m_input.text(at - 1).ends_with(':'))) {
                break;
            }
            if (const std::size_t taken = readRow(at); taken > 0) {
                stray = at > m_end && !stray.valid() ? m_input.line(m_end) : stray;
                at += taken - 1;
                m_end = at + 1;
            }
        }
        if (m_tree.processes().empty()) {
            return 0;
        }
        if (stray.valid()) {
            output.addCutOff("The ps listing", stray);
        }
        markIncomplete();
        m_tree.finish(m_input, output, m_end, !stray.valid());
        return m_end;
    }

private:
    std::size_t readRow(std::size_t at) {
        constexpr std::size_t mostWraps = 16;
        Text text = m_input.lines[at].text;
        std::string joined;
        std::size_t taken = 1;
        for (; taken < mostWraps && continuesRow(m_input.text(at + taken)) &&
               !parsePsRow(m_input.text(at + taken), m_layout);
             ++taken) {
            joined = concat({text, " ", m_input.text(at + taken)});
            text = joined;
        }
        const auto row = parsePsRow(text, m_layout);
        if (!row) {
            return 0;
        }
        if (row->pid != "-") {
            addProcess(*row, at);
        } else if (!m_tree.processes().empty() && m_tree.processes().back().state.empty()) {
            m_tree.processes().back().state = Atom(row->state); // with -m only the threads have a state
        }
        return taken;
    }

    void addProcess(const PsRow& row, std::size_t at) {
        Text command = row.command;
        const std::size_t art = takeTreeArt(command);
        const double cpu = leadingNumber(row.cpu);
        const Process process{.pid = parseInteger(row.pid),
                              .ppid = parseInteger(row.ppid),
                              .user = Atom(row.user == "0" ? "root" : row.user),
                              .state = Atom(row.state == "-" ? Text() : row.state),
                              .command = Atom(trimmed(command)),
                              .cpuPercent = std::isnan(cpu) ? std::nullopt : std::optional(cpu),
                              .residentKib = kibOf(row.rss),
                              .line = m_input.line(at)};
        if (m_tree.add(process, art == 0 ? 0 : row.margin + art) != nullptr) {
            m_widths.push_back(indentOf(m_input.lines[at].text) + m_input.text(at).size());
        }
    }

    /// ps cuts lines at the terminal's width without a mark: unlike commands then end in one column.
    [[nodiscard]] std::size_t cutWidth() {
        const std::size_t widest = std::ranges::max(m_widths);
        std::set<Text> endings;
        for (std::size_t at = 0; at < m_widths.size(); ++at) {
            const Text command = m_tree.processes()[at].command.view();
            if (m_widths[at] == widest) {
                endings.insert(command.substr(command.size() - std::min<std::size_t>(command.size(), 6)));
            }
        }
        const bool usualWidth = widest == 80 || widest == 132;
        return usualWidth || (endings.size() > 1 && widest >= 60) ? widest : nowhere;
    }

    void markIncomplete() {
        std::vector<Process>& all = m_tree.processes();
        const auto full = std::ranges::count_if(all, [](const Process& process) {
            const Text command = before(process.command.view(), " <defunct>");
            return isOneOf(command, "/* ./* [*") || (command.size() > 15 && contains(command, " ")) ||
                   contains(command, " -");
        });
        const bool namesOnly = full == 0 || m_layout.back() != PsColumn::Command;
        const std::size_t width = cutWidth();
        for (std::size_t at = 0; at < all.size(); ++at) {
            all[at].commandIncomplete = namesOnly || m_widths[at] + 1 >= width;
        }
    }

    const Input& m_input;
    PsLayout m_layout;
    bool m_hasHeader;
    std::size_t m_end;
    TreeBuilder m_tree;
    std::vector<std::size_t> m_widths;
};

} // namespace

std::size_t readPs(const Input& input, Output& output) {
    PsLayout layout = psLayoutOfHeader(input.first);
    const bool hasHeader = !layout.empty();
    if (!hasHeader) {
        layout = psLayoutOfRow(input.first);
    }
    return layout.empty() ? 0 : PsReader(input, std::move(layout), hasHeader).read(output);
}

} // namespace oddnode::formats
