#include "app/window/own_style.h"

#include "models/items/tone.h"
#include "widgets/common/icons.h"

#include <QPainter>
#include <QStyleOption>

namespace oddnode {

void OwnStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                             const QWidget* widget) const {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    const bool isRound = element == PE_IndicatorRadioButton;
    if ((isRound || element == PE_IndicatorCheckBox || element == PE_PanelMenu) && isDarkPalette()) {
        const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
        const double radius = isRound ? box.width() / 2 : 1;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(option->palette.color(QPalette::Mid));
        painter->setBrush(Qt::NoBrush);
        painter->drawRoundedRect(box, radius, radius);
        painter->restore();
    }
}

QSize OwnStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                 const QWidget* widget) const {
    const QSize fitted = QProxyStyle::sizeFromContents(type, option, size, widget);
    // Fusion lets the lines of a tree touch.
    return type == CT_ItemViewItem ? fitted.expandedTo({0, option->fontMetrics.height() + 3}) : fitted;
}

QIcon OwnStyle::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const {
    if (icon == SP_TitleBarCloseButton || icon == SP_DockWidgetCloseButton) {
        return themedIcon("bad");
    }
    return icon == SP_TitleBarNormalButton ? themedIcon("float") : QProxyStyle::standardIcon(icon, option, widget);
}

int OwnStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                        QStyleHintReturn* returned) const {
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons) {
        return 0;
    }
    if (hint == SH_Table_GridLineColor) {
        return static_cast<int>(isDarkPalette() ? qRgb(0x34, 0x38, 0x3e) : qRgb(0xe0, 0xe2, 0xe6));
    }
    return QProxyStyle::styleHint(hint, option, widget, returned);
}

} // namespace oddnode
