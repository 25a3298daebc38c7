#include "widgets/common/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace oddnode {
namespace {

class TintedIcon : public QIconEngine {
public:
    explicit TintedIcon(QString path) : m_path(std::move(path)) {}

    [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(m_path); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        const auto role = mode == QIcon::Selected ? QPalette::HighlightedText : QPalette::WindowText;
        const QColor color = QGuiApplication::palette().color(group, role);
        const QString key = QString("%1 %2 %3x%4").arg(m_path, color.name()).arg(size.width()).arg(size.height());
        QPixmap result;
        if (!size.isEmpty() && !QPixmapCache::find(key, &result)) {
            result = render(size, color);
            QPixmapCache::insert(key, result);
        }
        return result;
    }

private:
    [[nodiscard]] QPixmap render(const QSize& size, const QColor& color) const {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        QSvgRenderer(m_path).render(&painter);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(result.rect(), color);
        painter.end();
        return result;
    }

    QString m_path;
};

} // namespace

QIcon themedIcon(const QString& name) {
    return QIcon(new TintedIcon(":/icons/" + name + ".svg"));
}

} // namespace oddnode
