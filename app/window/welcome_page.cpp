#include "app/window/welcome_page.h"

#include "app/session/preferences.h"
#include "app/window/case_commands.h"
#include "models/items/tone.h"
#include "widgets/common/icons.h"
#include "widgets/common/text.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QFileInfo>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace oddnode {
namespace {

QLabel* centred(QLabel* label) {
    label->setAlignment(Qt::AlignCenter);
    return label;
}

QLayout* startButtons(const QList<QAction*>& starts) {
    auto* row = new QHBoxLayout;
    row->setSpacing(10);
    row->addStretch();
    for (QAction* action : starts) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setObjectName(action->objectName());
        button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        button->setIconSize({27, 27});
        button->setMinimumSize(112, 60);
        row->addWidget(button);
    }
    row->addStretch();
    return row;
}

} // namespace

WelcomePage::WelcomePage(const QList<QAction*>& starts, CaseCommands& cases)
    : m_cases(&cases), m_heading(centred(headingLabel())), m_choices(new QWidget), m_recent(new QVBoxLayout) {
    setObjectName("welcome");
    auto* logo = centred(new QLabel);
    logo->setPixmap(QApplication::windowIcon().pixmap({64, 64}, devicePixelRatioF()));
    m_heading->setFont(scaledFont(m_heading->font(), 1.6));

    auto* choices = new QVBoxLayout(m_choices);
    choices->setSpacing(20);
    choices->addWidget(centred(
        mutedLabel("oddnode compares the nodes, names the odd one and says why.\n"
                   "It reads nvidia-smi and ps output, logs, backtraces, cores and sosreports, also inside archives.\n"
                   "Single files and pasted text work too.")));
    choices->addLayout(startButtons(starts));
    choices->addLayout(m_recent);
    m_recent->setSpacing(2);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(30, 30, 30, 30);
    layout->addStretch(2);
    layout->addWidget(logo);
    layout->addSpacing(10);
    layout->addWidget(m_heading);
    layout->addWidget(m_choices);
    layout->addStretch(3);
    setActivity({});
}

void WelcomePage::setActivity(const QString& activity) {
    m_heading->setText(activity.isEmpty() ? "Drop a folder here, with a sub-folder for each node" : activity + "…");
    m_choices->setVisible(activity.isEmpty());
}

void WelcomePage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    while (const std::unique_ptr<QLayoutItem> item{m_recent->takeAt(0)}) {
        item->widget()->deleteLater();
    }
    const QStringList paths = recentCases().mid(0, 5);
    if (!paths.isEmpty()) {
        m_recent->addWidget(centred(mutedLabel("Recent cases")));
    }
    for (const QString& path : paths) {
        auto* button = new QPushButton(themedIcon("case"), QFileInfo(path).fileName().replace('&', "&&"));
        button->setFlat(true);
        button->setToolTip(plainToolTip(path));
        connect(button, &QPushButton::clicked, this, [this, path] { m_cases->open(path); });
        m_recent->addWidget(button, 0, Qt::AlignHCenter);
    }
}

void WelcomePage::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().color(QPalette::Mid), 1, Qt::DashLine));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(14.5, 14.5, -14.5, -4.5), 10, 10);
}

} // namespace oddnode
