#pragma once

#include <QStackedWidget>

class QLabel;

namespace oddnode {

/// Shows a view's content or, while there is none, a sentence on how to fill it.
class HintStack : public QStackedWidget {
public:
    /// Takes ownership of the content, and shows it at first.
    explicit HintStack(QWidget* content, QWidget* parent = nullptr);

    /// Plain text. An empty hint shows the content.
    void setHint(const QString& hint);
    [[nodiscard]] QString hint() const;

private:
    QLabel* m_hint;
};

} // namespace oddnode
