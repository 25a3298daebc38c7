#pragma once

#include "parsers/elf/machine.h"

#include <map>

namespace oddnode::elf {

struct Note {
    std::string_view owner;
    std::uint32_t type = 0;
    std::string_view content;
};

/// The notes that are whole, up to the first that is not.
std::vector<Note> splitNotes(std::string_view bytes);

struct SignalInfo {
    int number = 0;
    int code = 0;
    /// For a fault.
    Address address = 0;
    /// For a signal that was sent.
    std::int32_t sender = 0;
};

std::optional<SignalInfo> parseSignalInfo(std::string_view bytes);

struct ThreadNote {
    std::int32_t id = 0;
    int signal = 0;
    Registers registers;
    std::optional<Address> threadPointer;
    /// 16 bytes for each.
    std::string vectorRegisters;
};

struct MappedFile {
    Address start = 0;
    Address end = 0;
    std::uint64_t offset = 0;
    std::string path;
};

struct CoreNotes {
    /// The thread that took the signal is first.
    std::vector<ThreadNote> threads;
    std::optional<SignalInfo> signal;
    std::optional<std::int32_t> pid;
    std::string shortName;
    /// At most 80 bytes.
    std::string shortCommand;
    std::map<std::uint64_t, std::uint64_t> auxiliary;
    /// By address.
    std::vector<MappedFile> files;
    bool writtenByDebugger = false;

    /// 0 when absent.
    [[nodiscard]] std::uint64_t auxiliaryValue(std::uint64_t type) const;
};

/// Takes any bytes, and keeps what makes sense.
CoreNotes parseCoreNotes(std::string_view bytes, const Machine& machine);

} // namespace oddnode::elf
