#pragma once

#include "parsers/io/strings.h"

namespace oddnode {

constexpr bool isUpperCase(char character) {
    return character >= 'A' && character <= 'Z';
}

constexpr bool isLowerCase(char character) {
    return character >= 'a' && character <= 'z';
}

constexpr bool isAsciiLetter(char character) {
    return isUpperCase(character) || isLowerCase(character);
}

/// Reads the start of a line piece by piece. Copy it to try something that may not be there.
class TextCursor {
public:
    explicit TextCursor(std::string_view text) : m_rest(text) {}

    [[nodiscard]] std::string_view rest() const { return m_rest; }
    /// NUL past the end.
    [[nodiscard]] char peek(std::size_t ahead = 0) const { return ahead < m_rest.size() ? m_rest[ahead] : '\0'; }
    /// The text up to the next space.
    [[nodiscard]] std::string_view peekWord() const {
        return TextCursor(*this).takeWhile([](char character) { return character != ' '; });
    }

    void skip(std::size_t count) { m_rest.remove_prefix(std::min(count, m_rest.size())); }
    void skipSpaces() {
        takeWhile([](char character) { return character == ' ' || character == '\t'; });
    }

    bool take(char wanted) {
        const bool found = m_rest.starts_with(wanted);
        m_rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    bool take(std::string_view wanted) {
        const bool found = m_rest.starts_with(wanted);
        m_rest.remove_prefix(found ? wanted.size() : 0);
        return found;
    }

    bool takeOneOf(std::string_view wanted) {
        return std::ranges::any_of(wanted, [this](char character) { return take(character); });
    }

    template <typename Predicate>
    std::string_view takeWhile(Predicate accepts) {
        std::size_t length = 0;
        while (length < m_rest.size() && accepts(m_rest[length])) {
            ++length;
        }
        const std::string_view taken(m_rest.begin(), m_rest.begin() + length);
        m_rest.remove_prefix(length);
        return taken;
    }

    /// Also passes the spaces after it.
    std::string_view takeWord() {
        const std::string_view word = peekWord();
        m_rest.remove_prefix(word.size());
        skipSpaces();
        return word;
    }

    /// Takes `fewest` to `most` digits, or nothing.
    template <typename Integer>
    bool takeNumber(Integer& value, std::size_t fewest, std::size_t most) {
        Integer read = 0;
        std::size_t length = 0;
        for (; length < most && isDigit(peek(length)); ++length) {
            read = (read * 10) + (m_rest[length] - '0');
        }
        if (length < fewest) {
            return false;
        }
        value = read;
        m_rest.remove_prefix(length);
        return true;
    }

private:
    std::string_view m_rest;
};

} // namespace oddnode
