#include "parsers/elf/process/address_space.h"

namespace oddnode::elf {

namespace {

constexpr std::size_t largestVdso = 1 << 20;

Address biasOf(const LoadedObject& object, std::span<const Elf64_Phdr> headers) {
    return object.start - loadedRange(headers).first;
}

bool isMappedAsAsked(const CoreNotes& notes, Address bias, const Elf64_Phdr& header) {
    const MappedFile* mapping = enclosing(notes.files, bias + header.p_vaddr);
    return header.p_type != PT_LOAD || header.p_filesz == 0 ||
           (mapping != nullptr && mapping->offset + (bias + header.p_vaddr - mapping->start) == header.p_offset);
}

} // namespace

CoreModule::State Module::state() const {
    using enum CoreModule::State;
    if (code) {
        return buildId.isEmpty() && !isVdso ? Unverified : Verified;
    }
    return refused.isEmpty() ? Missing : Mismatched;
}

AddressSpace::AddressSpace(CoreImage core, FileFinder finder, SymbolStore& store)
    : m_core(std::move(core)), m_finder(std::move(finder)), m_store(&store) {
    add(objectsInNotes(m_core));
    const Module* main = program();
    const Elf64_Phdr* dynamic = main == nullptr ? nullptr : findHeader(main->headers, PT_DYNAMIC);
    if (m_core.notes().files.empty() && dynamic != nullptr) {
        add(objectsInLinkMap(m_core, *this, main->bias + dynamic->p_vaddr));
    }
}

void AddressSpace::add(std::vector<LoadedObject> objects) {
    for (LoadedObject& object : objects) {
        Module module{std::move(object)};
        if (module.isVdso) {
            module.code =
                ElfFile::inMemory(m_core.read(module.start, std::min(largestVdso, module.end - module.start)));
        } else {
            const FoundFile found = m_finder.findCode({module.path, module.buildId, module.isProgram,
                                                       [&](const ElfFile& file) { return fits(module, file); }});
            module.code = found.file;
            module.refused = found.refused;
        }
        if (module.headers.empty() && module.code) {
            module.headers = module.code->programHeaders();
            const auto [low, high] = loadedRange(module.headers);
            module.end = std::max(module.end, module.start + (high - low));
        }
        module.bias = biasOf(module, module.headers);
        m_modules.push_back(std::move(module));
    }
    std::ranges::sort(m_modules, {}, &Module::start);
}

/// Without a build id, everything else that the core says about the file has to agree.
bool AddressSpace::fits(const LoadedObject& object, const ElfFile& file) const {
    const CoreNotes& notes = m_core.notes();
    const std::vector<Elf64_Phdr>& headers = file.programHeaders();
    const Address bias = biasOf(object, headers);
    const Elf64_Phdr* dynamic = findHeader(headers, PT_DYNAMIC);
    const auto sameHeader = [](const Elf64_Phdr& left, const Elf64_Phdr& right) {
        return bytesOf(left) == bytesOf(right);
    };
    const auto mapped = [&](const Elf64_Phdr& header) { return isMappedAsAsked(notes, bias, header); };
    return file.header().e_machine == m_core.elfMachine() &&
           (object.headers.empty() || std::ranges::equal(object.headers, headers, sameHeader)) &&
           (!object.isProgram || bias + file.header().e_entry == notes.auxiliaryValue(AT_ENTRY)) &&
           (!object.dynamic || (dynamic != nullptr && bias + dynamic->p_vaddr == object.dynamic)) &&
           (notes.files.empty() || std::ranges::all_of(headers, mapped));
}

Module* AddressSpace::program() const {
    const auto found = std::ranges::find_if(m_modules, &Module::isProgram);
    return found == m_modules.end() ? nullptr : &*found;
}

Binary* AddressSpace::binaryOf(Module* module) const {
    if (module == nullptr) {
        return nullptr;
    }
    if (!module->binary) {
        module->code = module->code ? module->code : m_finder.downloadCode(module->buildId);
        const QString buildId = module->code ? module->code->buildId() : module->buildId;
        const ElfFilePtr debug = module->isVdso ? nullptr : m_finder.findDebugInfo(buildId, module->code, module->path);
        module->binary = module->code || debug ? m_store->binary(module->code, debug) : nullptr;
    }
    return module->binary->get();
}

DebugInfo* AddressSpace::debugInfoOf(Module* module) const {
    Binary* binary = binaryOf(module);
    return binary == nullptr ? nullptr : binary->debugInfo(m_finder);
}

bool AddressSpace::isCode(Address address) const {
    const Module* module = moduleAt(address);
    if (module == nullptr || module->headers.empty()) {
        const Segment* segment = m_core.segmentAt(address);
        return segment != nullptr && (segment->flags & PF_X) != 0;
    }
    return std::ranges::any_of(module->headers, [&](const Elf64_Phdr& header) {
        return header.p_type == PT_LOAD && (header.p_flags & PF_X) != 0 &&
               address - module->bias - header.p_vaddr < header.p_memsz;
    });
}

const std::vector<SourceFrame>& AddressSpace::describe(Address address) const {
    static const std::vector<SourceFrame> unknown(1);
    Module* module = moduleAt(address);
    Binary* binary = binaryOf(module);
    return binary == nullptr ? unknown : binary->describe(address - module->bias, m_finder);
}

const UnwindRule* AddressSpace::unwindRule(Address address) const {
    Module* module = moduleAt(address);
    Binary* binary = binaryOf(module);
    return binary == nullptr ? nullptr : binary->unwindRule(address - module->bias, m_finder);
}

std::optional<Symbol> AddressSpace::symbolAt(Address address) const {
    Module* module = moduleAt(address);
    Binary* binary = binaryOf(module);
    const Symbol* symbol = binary == nullptr ? nullptr : binary->symbols().at(address - module->bias);
    if (symbol == nullptr) {
        return std::nullopt;
    }
    return Symbol{symbol->start + module->bias, symbol->end + module->bias, symbol->name};
}

QString AddressSpace::label(Address address) const {
    const auto symbol = symbolAt(address);
    if (!symbol) {
        return {};
    }
    const QString name = isCode(address) ? functionName(symbol->name) : demangle(symbol->name);
    return address == symbol->start ? name : name + '+' + QString::number(address - symbol->start);
}

std::optional<Address> AddressSpace::addressOf(std::string_view symbol, Module* module) const {
    Binary* binary = binaryOf(module);
    const Symbol* found = binary == nullptr ? nullptr : binary->symbols().named(symbol);
    return found == nullptr ? std::nullopt : std::optional(found->start + module->bias);
}

std::size_t AddressSpace::readFromFile(Address address, std::span<char> buffer) const {
    const Module* module = moduleAt(address);
    if (module == nullptr || !module->code) {
        return 0;
    }
    // What a file has for a writable page is only how it started out.
    const bool writable = std::ranges::any_of(module->headers, [&](const Elf64_Phdr& header) {
        return header.p_type == PT_LOAD && (header.p_flags & PF_W) != 0 &&
               address - module->bias - header.p_vaddr < header.p_memsz;
    });
    const Segment* segment = m_core.segmentAt(address);
    if (writable && segment != nullptr && segment->cutOff) {
        return 0;
    }
    return module->code->loadedAt(address - module->bias).copy(buffer.data(), buffer.size());
}

std::size_t AddressSpace::readInto(Address address, std::span<char> buffer) const {
    std::size_t done = 0;
    while (done < buffer.size()) {
        std::size_t copied = m_core.readInto(address + done, buffer.subspan(done));
        copied = copied != 0 ? copied : readFromFile(address + done, buffer.subspan(done));
        if (copied == 0) {
            break;
        }
        done += copied;
    }
    return done;
}

} // namespace oddnode::elf
