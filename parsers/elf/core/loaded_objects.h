#pragma once

#include "parsers/elf/core/core_image.h"

#include <elf.h>

namespace oddnode::elf {

/// A program or library as the core alone describes it.
struct LoadedObject {
    QString path;
    Address start = 0;
    Address end = 0;
    /// These two come from its first page, when the core holds that.
    QString buildId;
    std::vector<Elf64_Phdr> headers;
    /// Where the dynamic linker says that its dynamic section is.
    std::optional<Address> dynamic;
    bool isProgram = false;
    bool isVdso = false;
};

/// The addresses that these headers ask for, in whole pages.
std::pair<Address, Address> loadedRange(std::span<const Elf64_Phdr> headers);
const Elf64_Phdr* findHeader(std::span<const Elf64_Phdr> headers, std::uint32_t type);

/// What the core's notes name. Without a list of mapped files, that is only the program and the vDSO.
std::vector<LoadedObject> objectsInNotes(const CoreImage& core);
/// The libraries in the dynamic linker's list, which is reached through the program's dynamic section.
std::vector<LoadedObject> objectsInLinkMap(const CoreImage& core, const Memory& memory, Address programDynamic);

} // namespace oddnode::elf
