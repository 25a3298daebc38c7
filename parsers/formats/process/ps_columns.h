#pragma once

#include "parsers/formats/shapes/words.h"

namespace oddnode::formats {

enum class PsColumn : std::uint8_t {
    Pid,
    Ppid,
    User,
    State,
    Cpu,
    Rss,
    Number,
    Time,
    Start,
    Tty,
    Label,
    Command,
    Other
};

using PsLayout = std::vector<PsColumn>;

/// One line of ps, as printed.
struct PsRow {
    Text pid;
    Text ppid;
    Text user;
    Text state;
    Text cpu;
    Text rss;
    /// With its tree art and the spaces before that.
    Text command;
    /// How far the command's spaces start from the left, where the column before it has a ragged edge; else 0.
    std::size_t margin = 0;
};

/// Empty unless the line is a header of ps.
PsLayout psLayoutOfHeader(Text header);
/// The layout of the usual options whose rows look like this one, or empty.
PsLayout psLayoutOfRow(Text row);
std::optional<PsRow> parsePsRow(Text text, const PsLayout& layout);

} // namespace oddnode::formats
