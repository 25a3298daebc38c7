#include "app/cores/channel.h"

#include <cerrno>
#include <poll.h>
#include <span>
#include <sys/socket.h>

namespace oddnode::cores {

namespace {

/// A quick answer is awaited even when it is no longer wanted, since giving up costs a new helper.
constexpr int cancelCheckMilliseconds = 250;
constexpr qint64 largestMessage = qint64{1} << 30;

template <typename Byte, typename Move>
bool transfer(int socket, short event, std::span<Byte> bytes, const Progress& progress, Move move) {
    while (!bytes.empty()) {
        const ssize_t moved = move(socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved > 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(moved));
        } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
            return false;
        } else {
            pollfd waiting{socket, event, 0};
            if (poll(&waiting, 1, cancelCheckMilliseconds) == 0 && progress.cancelled()) {
                return false;
            }
        }
    }
    return true;
}

} // namespace

bool sendMessage(int socket, const QByteArray& message, const Progress& progress) {
    const qint64 size = message.size();
    return transfer(socket, POLLOUT, std::as_bytes(std::span(&size, 1)), progress, ::send) &&
           transfer(socket, POLLOUT, std::span(message), progress, ::send);
}

std::optional<QByteArray> receiveMessage(int socket, const Progress& progress) {
    qint64 size = 0;
    if (!transfer(socket, POLLIN, std::as_writable_bytes(std::span(&size, 1)), progress, ::recv) || size < 0 ||
        size > largestMessage) {
        return std::nullopt;
    }
    QByteArray message(size, Qt::Uninitialized);
    return transfer(socket, POLLIN, std::span(message), progress, ::recv) ? std::optional(message) : std::nullopt;
}

} // namespace oddnode::cores
