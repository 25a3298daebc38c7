#pragma once

#include "models/items/tone.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace oddnode {

/// A tinted strip across the window, with a mark, a sentence and buttons.
class Banner : public QWidget {
public:
    Banner(const QString& objectName, double fontScale);

    /// An empty text hides it.
    void setMessage(Tone tone, const QString& text);
    QPushButton* addButton(const QString& objectName, const QString& text, const std::function<void()>& clicked);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Muted;
    QLabel* m_text;
    QHBoxLayout* m_row;
};

} // namespace oddnode
