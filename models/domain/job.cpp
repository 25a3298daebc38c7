#include "models/domain/job.h"

#include <QThread>

#include <algorithm>
#include <future>
#include <vector>

namespace oddnode {

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work) {
    constexpr std::size_t mostThreads = 16; // a login node has hundreds of cores, and other users
    const std::size_t threads = std::min({count, static_cast<std::size_t>(QThread::idealThreadCount()), mostThreads});
    std::atomic<std::size_t> next = 0;
    const auto drain = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            work(index);
        }
    };
    std::vector<std::future<void>> others;
    for (std::size_t thread = 1; thread < threads; ++thread) {
        others.push_back(std::async(std::launch::async, drain));
    }
    drain();
    for (auto& other : others) {
        other.get();
    }
}

} // namespace oddnode
