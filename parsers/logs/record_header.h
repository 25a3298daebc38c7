#pragma once

#include "models/domain/log.h"
#include "parsers/logs/stamp.h"

namespace oddnode {

enum class LogLayout : std::uint8_t {
    Timestamped,
    Syslog,
    Rfc5424,
    JournalJson,
    Dmesg,
    Slurm,
    Lsf,
    Pbs,
    Maui,
    Ucx,
    Nccl,
    Audit,
};
constexpr std::size_t logLayoutCount = static_cast<std::size_t>(LogLayout::Audit) + 1;

/// The name of a section in this layout.
const char* layoutName(LogLayout layout);

/// The first line of a record, taken apart. It points into the line, or into the reader that made it.
struct RecordHeader {
    LogLayout layout = LogLayout::Timestamped;
    Stamp stamp;
    std::string_view host;
    std::string_view program;
    std::string_view message;
    std::optional<LogLevel> level;
    /// The time since the boot, where a record gives that as well as the date.
    std::optional<std::chrono::microseconds> uptime;
};

/// From syslog's priority or severity.
LogLevel levelOfPriority(int priority);

/// Each line is judged alone, so a file may change its layout, and may be read from any line on.
class HeaderReader {
public:
    /// False when the line starts no record. The header holds until the next call.
    bool read(std::string_view line, RecordHeader& header);

private:
    bool readJournalJson(std::string_view line, RecordHeader& header);

    QByteArray m_host;
    QByteArray m_program;
    QByteArray m_message;
};

} // namespace oddnode
