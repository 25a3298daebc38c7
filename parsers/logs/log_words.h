#pragma once

#include "models/domain/log.h"

namespace oddnode {

/// What resources/knowledge/log_words.txt says of a word.
struct WordMeaning {
    /// Listed, or English by its ending.
    bool ordinary = false;
    /// Tells one outcome from another, as "up" and "down" do.
    bool state = false;
    /// A name is likely to follow.
    bool cue = false;
    LogLevel level = LogLevel::Info;
};

WordMeaning meaningOf(std::string_view word);

} // namespace oddnode
