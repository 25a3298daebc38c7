#include "parsers/logs/record_header.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace oddnode {
namespace {

/// The journal writes a field that is not plain text as an array of bytes.
QByteArray fieldBytes(const QJsonValue& field) {
    if (field.isString()) {
        return field.toString().toUtf8();
    }
    QByteArray bytes;
    for (const auto element : field.toArray()) {
        bytes += element.isString() ? element.toString().toUtf8() : QByteArray(1, static_cast<char>(element.toInt()));
    }
    return bytes;
}

std::optional<std::chrono::microseconds> fieldTime(const QJsonValue& field) {
    constexpr qint64 year2200 = 7'258'118'400'000'000;
    bool valid = false;
    const qint64 count = field.toVariant().toLongLong(&valid);
    if (!valid || count < 0 || count > year2200) {
        return std::nullopt;
    }
    return std::chrono::microseconds(count);
}

} // namespace

bool HeaderReader::readJournalJson(std::string_view line, RecordHeader& header) {
    if (!contains(line, "\"__REALTIME_TIMESTAMP\"")) {
        return false;
    }
    const QJsonObject record = QJsonDocument::fromJson(QByteArrayView(line).toByteArray()).object();
    const auto time = fieldTime(record[u"__REALTIME_TIMESTAMP"]);
    if (!time) {
        return false;
    }
    m_host = fieldBytes(record[u"_HOSTNAME"]);
    m_program = fieldBytes(record.contains(u"SYSLOG_IDENTIFIER") ? record[u"SYSLOG_IDENTIFIER"] : record[u"_COMM"]);
    m_message = fieldBytes(record[u"MESSAGE"]);
    header = {.layout = LogLayout::JournalJson,
              .stamp = {.time = {*time, TimeKind::Utc}},
              .host = viewOf(m_host),
              .program = viewOf(m_program),
              .message = viewOf(m_message),
              .uptime = fieldTime(record[u"__MONOTONIC_TIMESTAMP"])};
    bool valid = false;
    if (const int priority = record[u"PRIORITY"].toVariant().toInt(&valid); valid && priority >= 0) {
        header.level = levelOfPriority(priority);
    }
    return true;
}

} // namespace oddnode
