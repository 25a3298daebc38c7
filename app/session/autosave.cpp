#include "app/session/autosave.h"

#include "models/case/case_file.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace oddnode {
namespace {

constexpr const char* caseFileKey = "autosaveOf";

QString autosaveFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/oddnode/autosave";
}

/// Null when a living window holds it.
std::unique_ptr<QLockFile> lockCopy(const QString& path) {
    auto lock = std::make_unique<QLockFile>(path + ".lock");
    lock->setStaleLockTime(0);
    return lock->tryLock(0) ? std::move(lock) : nullptr;
}

} // namespace

Autosave::Autosave() : m_path(autosaveFolder() + "/" + QUuid::createUuid().toString(QUuid::Id128) + ".oddnode") {
    m_writer.setMaxThreadCount(1);
}

void Autosave::write(Case contents, const Checksums& known, const QString& caseFile) {
    contents.layout[caseFileKey] = caseFile;
    m_writer.start([this, path = m_path, contents = std::move(contents), known] {
        if (!m_lock) {
            // Pastes and notes may hold secrets.
            const QString folder = QFileInfo(path).path();
            QDir().mkpath(folder);
            QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
            m_lock = lockCopy(path);
        }
        if (const auto written = writeCase(path, contents, known); !written) {
            emit failed(written.error());
        }
    });
}

void Autosave::remove() {
    m_writer.start([path = m_path] { QFile::remove(path); });
}

QFileInfoList Autosave::abandoned() {
    QFileInfoList copies = QDir(autosaveFolder()).entryInfoList({"*.oddnode"}, QDir::Files, QDir::Time);
    copies.removeIf([](const QFileInfo& copy) { return !lockCopy(copy.filePath()); });
    return copies;
}

void Autosave::discard(const QString& abandonedCopy) {
    if (const auto lock = lockCopy(abandonedCopy)) {
        QFile::remove(abandonedCopy);
    }
}

bool Autosave::adopt(const QString& abandonedCopy) {
    const std::shared_ptr<QLockFile> lock = lockCopy(abandonedCopy);
    if (!lock) {
        return false;
    }
    remove();
    m_path = abandonedCopy;
    m_writer.start([this, lock] { m_lock = lock; });
    return true;
}

QString Autosave::takeCaseFile(Case& recovered) {
    return recovered.layout.take(caseFileKey).toString();
}

} // namespace oddnode
