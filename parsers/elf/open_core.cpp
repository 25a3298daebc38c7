#include "parsers/elf/open_core.h"

namespace oddnode::elf {

Result<std::unique_ptr<OpenCore>> OpenCore::open(SourcePtr source, const SymbolSearch& search, SymbolStore& store) {
    const QString path = source->localPath();
    return CoreImage::open(std::move(source)).map([&](CoreImage image) {
        const QStringList folders =
            path.isEmpty() ? QStringList() : QStringList{folderOf(path), folderOf(path) + "/sysroot"};
        return std::make_unique<OpenCore>(std::move(image), store.finder(search, folders), store);
    });
}

OpenCore::OpenCore(CoreImage image, FileFinder finder, SymbolStore& store)
    : m_space(std::move(image), std::move(finder), store) {
    Unwinder unwinder(m_space);
    for (const ThreadNote& note : m_space.core().notes().threads) {
        Thread& thread = m_threads.emplace_back(Thread{&note, unwinder.unwind(note.registers)});
        for (std::size_t place = 0; place < thread.backtrace.frames.size(); ++place) {
            const MachineFrame& frame = thread.backtrace.frames[place];
            const std::size_t levels = frame.isSignalFrame ? 1 : m_space.describe(frame.location()).size();
            for (std::size_t level = 0; level < levels; ++level) {
                thread.frames.push_back({place, level});
            }
        }
    }
}

bool OpenCore::has(FramePlace place) const {
    return place.thread < m_threads.size() && place.frame < m_threads[place.thread].frames.size();
}

const MachineFrame& OpenCore::machineFrame(FramePlace place) const {
    return scope(place).frames.front();
}

const SourceFrame& OpenCore::sourceFrame(FramePlace place) const {
    return m_space.describe(machineFrame(place).location()).at(m_threads[place.thread].frames[place.frame].level);
}

FrameScope OpenCore::scope(FramePlace place) const {
    const Thread& thread = m_threads.at(place.thread);
    const std::size_t index = thread.frames.at(place.frame).machineFrame;
    const auto frames = std::span(thread.backtrace.frames).subspan(index);
    return {&m_space, m_space.moduleAt(frames.front().location()), thread.note, frames, index == 0};
}

std::vector<Value> OpenCore::variables(FramePlace place) const {
    return machineFrame(place).isSignalFrame ? std::vector<Value>() : variablesOf(scope(place), sourceFrame(place));
}

} // namespace oddnode::elf
