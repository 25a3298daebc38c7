#pragma once

#include "models/domain/source.h"

#include <vector>

namespace oddnode {

/// Private temporary storage for bytes that have no file of their own. It lasts as long as a source made from it.
/// No name from the evidence can lead out of it. Safe to use from several threads.
class Spool;

std::shared_ptr<Spool> makeSpool();

/// Builds one source in a spool.
class SpoolWriter {
public:
    enum class Storage : std::uint8_t {
        Shared,
        OwnFile, ///< for ELF files, which need a local path
    };

    struct Extent {
        qint64 start = 0;
        qint64 offsetInSpool = 0;
    };

    explicit SpoolWriter(std::shared_ptr<Spool> spool, Storage storage = Storage::Shared);

    void append(std::string_view bytes);
    /// Fails if any write did, as on a full disk.
    [[nodiscard]] Result<SourcePtr> finish(const QString& name);

private:
    void flush();

    std::shared_ptr<Spool> m_spool;
    QString m_ownPath;
    std::string m_pending;
    std::vector<Extent> m_extents;
    qint64 m_size = 0;
    int m_error = 0;
};

} // namespace oddnode
