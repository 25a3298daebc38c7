#include "parsers/elf/files/debuginfod.h"

#include <QLibrary>

#include <unistd.h>

namespace oddnode::elf {

namespace {

/// Loaded on demand: it brings in curl and TLS, which would double the time that every helper takes to start.
template <typename Function>
Function* clientFunction(const char* name) {
    return reinterpret_cast<Function*>(QLibrary::resolve("debuginfod", 1, name));
}

} // namespace

QString askDebuginfod(Download what, const QString& buildId) {
    static void* const client = [] {
        auto* begin = clientFunction<void*()>("debuginfod_begin");
        return begin == nullptr ? nullptr : begin();
    }();
    auto* find = clientFunction<int(void*, const char*, int, char**)>(
        what == Download::Executable ? "debuginfod_find_executable" : "debuginfod_find_debuginfo");
    if (client == nullptr || find == nullptr) {
        return {};
    }
    char* path = nullptr;
    const int descriptor = find(client, buildId.toLatin1().constData(), 0, &path);
    if (descriptor < 0) {
        return {};
    }
    ::close(descriptor);
    const std::unique_ptr<char, decltype(&std::free)> owned(path, std::free);
    return QFile::decodeName(path);
}

QString debuginfodObstacle() {
    if (qEnvironmentVariableIsEmpty("DEBUGINFOD_URLS")) {
        return "debuginfod is on but knows no server; set DEBUGINFOD_URLS and start again";
    }
    return clientFunction<void*()>("debuginfod_begin") == nullptr
               ? "debuginfod is on but its client library is missing; install libdebuginfod1"
               : QString();
}

} // namespace oddnode::elf
