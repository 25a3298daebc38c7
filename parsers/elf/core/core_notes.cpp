#include "parsers/elf/core/core_notes.h"

#include "parsers/io/strings.h"

#include <elf.h>

namespace oddnode::elf {

namespace {

// Offsets in the kernel's elf_prstatus and elf_prpsinfo, which are the same on both machines.
constexpr std::uint64_t statusSignal = 12;
constexpr std::uint64_t statusThread = 32;
constexpr std::uint64_t statusRegisters = 112;
constexpr std::uint64_t x86FsBase = statusRegisters + (21 * wordSize);
constexpr std::uint64_t infoPid = 24;
constexpr std::uint64_t infoName = 40;
constexpr std::uint64_t infoCommand = 56;

void addThread(CoreNotes& notes, std::string_view status, const Machine& machine) {
    ThreadNote thread{.id = load<std::int32_t>(status, statusThread).value_or(0),
                      .signal = load<std::int16_t>(status, statusSignal).value_or(0),
                      .registers = unpackRegisters(slice(status, statusRegisters), machine.statusOrder)};
    if (!machine.isArm) {
        thread.threadPointer = load<Address>(status, x86FsBase);
    }
    if (thread.registers.get(machine.pc) && thread.registers.get(machine.sp)) {
        notes.threads.push_back(std::move(thread));
    }
}

void addProcess(CoreNotes& notes, std::string_view info) {
    notes.pid = load<std::int32_t>(info, infoPid);
    notes.shortName = untilNul(slice(info, infoName, 16));
    notes.shortCommand = trimmed(untilNul(slice(info, infoCommand, 80)));
}

void addAuxiliary(CoreNotes& notes, std::string_view vector) {
    for (std::uint64_t at = 0; const auto entry = load<Elf64_auxv_t>(vector, at); at += sizeof(Elf64_auxv_t)) {
        if (entry->a_type == AT_NULL) {
            return;
        }
        notes.auxiliary.emplace(entry->a_type, entry->a_un.a_val);
    }
}

std::vector<MappedFile> parseFiles(std::string_view table) {
    using Entry = std::array<std::uint64_t, 3>;
    constexpr std::uint64_t header = 2 * wordSize;
    const std::uint64_t count = load<std::uint64_t>(table).value_or(0);
    const std::uint64_t pageSize = load<std::uint64_t>(table, wordSize).value_or(0);
    if (count > table.size() / sizeof(Entry)) {
        return {};
    }
    std::vector<MappedFile> files;
    std::string_view paths = slice(table, header + (count * sizeof(Entry)));
    for (std::uint64_t index = 0; index < count && !paths.empty(); ++index) {
        const auto [start, end, page] = load<Entry>(table, header + (index * sizeof(Entry))).value_or(Entry{});
        const std::string_view path = untilNul(paths);
        if (start < end) {
            files.push_back({start, end, page * pageSize, std::string(path)});
        }
        paths = slice(paths, path.size() + 1);
    }
    std::ranges::stable_sort(files, {}, &MappedFile::start);
    return files;
}

void addThreadDetail(ThreadNote& thread, const Note& note, const Machine& machine) {
    if (note.type == NT_FPREGSET) {
        thread.vectorRegisters = machine.isArm ? slice(note.content, 0, 512) : slice(note.content, 160, 256);
    } else if (note.type == NT_ARM_TLS) {
        thread.threadPointer = load<Address>(note.content);
    }
}

void addNote(CoreNotes& notes, const Note& note, const Machine& machine) {
    switch (note.type) {
    case NT_PRSTATUS:
        addThread(notes, note.content, machine);
        break;
    case NT_PRPSINFO:
        addProcess(notes, note.content);
        break;
    case NT_SIGINFO:
        // A debugger writes one for each thread.
        if (notes.threads.size() <= 1) {
            notes.signal = parseSignalInfo(note.content);
        }
        break;
    case NT_AUXV:
        addAuxiliary(notes, note.content);
        break;
    case NT_FILE:
        notes.files = parseFiles(note.content);
        break;
    default:
        if (!notes.threads.empty()) {
            addThreadDetail(notes.threads.back(), note, machine);
        }
    }
}

} // namespace

std::vector<Note> splitNotes(std::string_view bytes) {
    std::vector<Note> notes;
    while (const auto header = load<Elf64_Nhdr>(bytes)) {
        const std::uint64_t content = sizeof(Elf64_Nhdr) + alignUp(header->n_namesz, 4);
        if (content + header->n_descsz > bytes.size()) {
            break;
        }
        if (header->n_namesz != 0) {
            notes.push_back({untilNul(slice(bytes, sizeof(Elf64_Nhdr), header->n_namesz)), header->n_type,
                             slice(bytes, content, header->n_descsz)});
        }
        bytes = slice(bytes, content + alignUp(header->n_descsz, 4));
    }
    return notes;
}

std::optional<SignalInfo> parseSignalInfo(std::string_view bytes) {
    const auto head = load<std::array<std::int32_t, 3>>(bytes);
    const auto detail = load<Address>(bytes, 16);
    if (!head || !detail) {
        return std::nullopt;
    }
    return SignalInfo{(*head)[0], (*head)[2], *detail, static_cast<std::int32_t>(*detail)};
}

std::uint64_t CoreNotes::auxiliaryValue(std::uint64_t type) const {
    const auto found = auxiliary.find(type);
    return found == auxiliary.end() ? 0 : found->second;
}

CoreNotes parseCoreNotes(std::string_view bytes, const Machine& machine) {
    CoreNotes notes;
    for (const Note& note : splitNotes(bytes)) {
        if (note.owner == "CORE" || note.owner == "LINUX") {
            addNote(notes, note, machine);
        }
        notes.writtenByDebugger |= note.owner == "GDB";
    }
    return notes;
}

} // namespace oddnode::elf
