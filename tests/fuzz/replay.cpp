#include "tests/fuzz/fuzz_target.h"

#include <QDir>

int main(int argc, char** argv) {
    const QFileInfoList inputs = QDir(std::span(argv, argv + argc).back()).entryInfoList(QDir::Files);
    for (const QFileInfo& input : inputs) {
        QFile file(input.filePath());
        qInfo("%s", qPrintable(input.fileName()));
        oddnode::fuzz::require(file.open(QIODevice::ReadOnly));
        const QByteArray content = file.readAll();
        const std::vector<std::uint8_t> bytes(content.begin(), content.end());
        LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    }
    return inputs.empty() ? 1 : 0;
}
