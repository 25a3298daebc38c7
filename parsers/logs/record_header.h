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

/// Whether the text has a terminal's colour codes or a web page's no-break spaces.
bool isDecorated(std::string_view text);

/// Each line is judged alone, so a file may change its layout, and may be read from any line on.
class HeaderReader {
public:
    /// False when the line starts no record. The header holds until the next call.
    bool read(std::string_view line, RecordHeader& header);
    /// The same, for a line that is known not to be decorated.
    bool readPlain(std::string_view line, RecordHeader& header);

private:
    bool readJournalJson(std::string_view line, RecordHeader& header);

    bool takeLeadingStamp(TextCursor& cursor, Stamp& stamp);

    /// A busy log repeats its timestamp for many lines. This holds the last, and what was looked at after it.
    std::string m_stampText;
    Stamp m_stamp;
    std::string m_undecorated;
    QByteArray m_host;
    QByteArray m_program;
    QByteArray m_message;
};

} // namespace oddnode
