#include "models/domain/source.h"

#include <algorithm>

namespace oddnode {
namespace {

class MemorySource final : public Source {
public:
    MemorySource(QString name, QByteArray bytes) : Source(std::move(name)), m_bytes(std::move(bytes)) {}

    [[nodiscard]] qint64 size() const override { return m_bytes.size(); }

    [[nodiscard]] Result<qint64> readInto(qint64 offset, std::span<char> buffer) const override {
        const QByteArrayView rest = QByteArrayView(m_bytes).sliced(std::clamp<qint64>(offset, 0, size()));
        const qint64 length = std::min<qint64>(rest.size(), std::ssize(buffer));
        std::copy_n(rest.begin(), length, buffer.begin());
        return length;
    }

private:
    QByteArray m_bytes;
};

} // namespace

Result<QByteArray> Source::read(qint64 offset, qint64 length) const {
    QByteArray bytes(std::max<qint64>(0, std::min(length, size() - offset)), Qt::Uninitialized);
    const Result<qint64> filled = readInto(offset, {bytes.data(), static_cast<size_t>(bytes.size())});
    if (!filled) {
        return failure(filled.error());
    }
    bytes.truncate(*filled);
    return bytes;
}

SourcePtr memorySource(QString name, QByteArray bytes) {
    return std::make_shared<MemorySource>(std::move(name), std::move(bytes));
}

} // namespace oddnode
