#pragma once

#include "app/cores/protocol.h"

#include <condition_variable>
#include <mutex>

namespace oddnode::cores {

class HelperProcess;

/// Helper processes, which start on first use and end with the pool. One that dies or is cancelled is replaced.
/// Safe to use from several threads.
class HelperPool {
public:
    explicit HelperPool(std::size_t most);
    ~HelperPool();
    Q_DISABLE_COPY_MOVE(HelperPool)

    template <typename Answer>
    Result<Answer> ask(const Request& request, const Progress& progress) {
        return exchange(encode(Result<Request>(request)), progress).and_then(decode<Answer>);
    }

private:
    Result<QByteArray> exchange(const QByteArray& request, const Progress& progress);

    std::mutex m_mutex;
    std::condition_variable m_returned;
    /// A null one has yet to be started. The last was used most recently.
    std::vector<std::unique_ptr<HelperProcess>> m_idle;
};

} // namespace oddnode::cores
