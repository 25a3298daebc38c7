#include "widgets/common/hint_stack.h"

#include "widgets/common/text.h"

namespace oddnode {

HintStack::HintStack(QWidget* content, QWidget* parent) : QStackedWidget(parent), m_hint(mutedLabel()) {
    m_hint->setObjectName("hint");
    m_hint->setAlignment(Qt::AlignCenter);
    m_hint->setMargin(16);
    addWidget(content);
    addWidget(m_hint);
}

void HintStack::setHint(const QString& hint) {
    m_hint->setText(hint);
    setCurrentIndex(hint.isEmpty() ? 0 : 1);
}

QString HintStack::hint() const {
    return m_hint->text();
}

} // namespace oddnode
