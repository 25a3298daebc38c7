#include "tests/support/archives.h"

#include "tests/support/paths.h"

#include <archive.h>
#include <archive_entry.h>

namespace oddnode::test {
namespace {

using Writer = std::unique_ptr<archive, int (*)(archive*)>;

void writeMembers(const Writer& writer, const QString& path, const QList<Member>& members) {
    QDir().mkpath(QFileInfo(path).path());
    archive_write_set_bytes_in_last_block(writer.get(), 1);
    if (archive_write_open_filename(writer.get(), qPrintable(path)) != ARCHIVE_OK) {
        qFatal("%s", archive_error_string(writer.get()));
    }
    for (const Member& member : members) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), qPrintable(member.path));
        archive_entry_set_mode(entry.get(), (member.linkTo.isEmpty() ? AE_IFREG : AE_IFLNK) | 0644U);
        archive_entry_set_size(entry.get(), member.content.size());
        if (!member.linkTo.isEmpty()) {
            archive_entry_set_symlink(entry.get(), qPrintable(member.linkTo));
        }
        archive_write_header(writer.get(), entry.get());
        archive_write_data(writer.get(), member.content.constData(), static_cast<size_t>(member.content.size()));
    }
    archive_write_close(writer.get());
}

} // namespace

void writeArchive(const QString& path, const QList<Member>& members) {
    const Writer writer(archive_write_new(), archive_write_free);
    if (path.endsWith(".zst")) {
        archive_write_set_format_pax_restricted(writer.get());
        archive_write_add_filter_zstd(writer.get());
    } else {
        archive_write_set_format_filter_by_ext(writer.get(), qPrintable(path));
    }
    writeMembers(writer, path, members);
}

QByteArray gzipped(const QByteArray& content) {
    const QTemporaryDir scratch;
    const Writer writer(archive_write_new(), archive_write_free);
    archive_write_set_format_raw(writer.get());
    archive_write_add_filter_gzip(writer.get());
    writeMembers(writer, scratch.filePath("packed"), {{"content", content}});
    return readFile(scratch.filePath("packed"));
}

} // namespace oddnode::test
