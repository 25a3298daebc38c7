#pragma once

#include "models/items/tone.h"

#include <QLabel>
#include <QPainter>

namespace oddnode {

/// One line of plain text, so that what is below it never moves. The tooltip has all of it.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const QString& objectName) {
        setObjectName(objectName);
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

    void setSentence(const QString& sentence) {
        setText(sentence.simplified());
        setToolTip(plainToolTip(sentence));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(palette().color(foregroundRole()));
        painter.drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, width()));
    }
};

} // namespace oddnode
