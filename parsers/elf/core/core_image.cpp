#include "parsers/elf/core/core_image.h"

#include <elf.h>

namespace oddnode::elf {

namespace {

constexpr std::uint64_t blockSize = 8192;
constexpr std::size_t mostBlocks = 1024;
constexpr std::uint64_t mostSegments = 1 << 20;
constexpr std::uint64_t mostNoteBytes = 256 << 20;

Result<Elf64_Ehdr> checkedHeader(std::string_view bytes) {
    const auto header = load<Elf64_Ehdr>(bytes);
    if (!header || !bytes.starts_with(ELFMAG)) {
        return failure("it has no whole ELF header; copy the core again");
    }
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
        machineFor(header->e_machine) == nullptr) {
        return failure("it is not from an x86-64 or AArch64 process; load the text of gdb's \"thread apply all bt "
                       "full\" instead");
    }
    if (header->e_type != ET_CORE) {
        return failure("it is a program or a library, not a core; open it together with the core");
    }
    return *header;
}

} // namespace

Result<CoreImage> CoreImage::open(SourcePtr source) {
    CoreImage image;
    image.m_source = std::move(source);
    const auto header = checkedHeader(image.readFile(0, sizeof(Elf64_Ehdr)));
    if (!header) {
        return failure(header.error());
    }
    image.m_elfMachine = header->e_machine;
    image.m_machine = machineFor(header->e_machine);

    std::uint64_t count = header->e_phnum;
    if (count == PN_XNUM) {
        const auto first = load<Elf64_Shdr>(image.readFile(header->e_shoff, sizeof(Elf64_Shdr)));
        count = first ? first->sh_info : count;
    }
    if (count > mostSegments) {
        return failure(QString("it has more than %1 mappings, which is the limit; open it in gdb").arg(mostSegments));
    }
    image.m_intendedSize = header->e_phoff + (count * sizeof(Elf64_Phdr));
    image.addSegments(image.readFile(header->e_phoff, count * sizeof(Elf64_Phdr)));
    if (image.m_notes.threads.empty() && image.m_intendedSize <= image.size()) {
        return failure("it records no threads, so it is damaged or not the core of a Linux process; copy it again");
    }
    return image;
}

void CoreImage::addSegments(std::string_view programHeaders) {
    std::string notes;
    for (std::uint64_t at = 0; const auto header = load<Elf64_Phdr>(programHeaders, at); at += sizeof(Elf64_Phdr)) {
        const std::uint64_t held = std::min(header->p_filesz, size() - std::min(header->p_offset, size()));
        if (header->p_type == PT_NOTE) {
            notes += readFile(header->p_offset, std::min(held, mostNoteBytes - notes.size()));
        } else if (header->p_type == PT_LOAD && header->p_vaddr + header->p_memsz > header->p_vaddr) {
            m_segments.push_back({header->p_vaddr, header->p_vaddr + header->p_memsz, header->p_offset,
                                  std::min(held, header->p_memsz), held < header->p_filesz, header->p_flags});
        }
        if (header->p_filesz != 0) {
            m_intendedSize = std::max(m_intendedSize, header->p_offset + header->p_filesz);
        }
    }
    std::ranges::sort(m_segments, {}, &Segment::start);
    m_notes = parseCoreNotes(notes, *m_machine);
}

const Segment* CoreImage::segmentAt(Address address) const {
    return enclosing(m_segments, address);
}

std::string CoreImage::readFile(std::uint64_t offset, std::uint64_t length) const {
    if (offset >= size()) {
        return {};
    }
    std::string bytes(std::min(length, size() - offset), '\0');
    bytes.resize(static_cast<std::size_t>(m_source->readInto(static_cast<qint64>(offset), bytes).value_or(0)));
    return bytes;
}

std::string_view CoreImage::cachedFrom(std::uint64_t offset) const {
    const std::uint64_t block = offset / blockSize;
    auto found = m_blocks.find(block);
    if (found == m_blocks.end()) {
        if (m_blocks.size() >= mostBlocks) {
            m_blocks.clear();
        }
        found = m_blocks.emplace(block, readFile(block * blockSize, blockSize)).first;
    }
    return slice(found->second, offset % blockSize);
}

std::size_t CoreImage::readInto(Address address, std::span<char> buffer) const {
    std::size_t done = 0;
    while (done < buffer.size()) {
        const Segment* segment = segmentAt(address + done);
        if (segment == nullptr || address + done - segment->start >= segment->held) {
            break;
        }
        const std::uint64_t inside = address + done - segment->start;
        const std::size_t copied = cachedFrom(segment->offset + inside)
                                       .copy(&buffer[done], std::min(buffer.size() - done, segment->held - inside));
        if (copied == 0) {
            break;
        }
        done += copied;
    }
    return done;
}

} // namespace oddnode::elf
