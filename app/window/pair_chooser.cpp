#include "app/window/pair_chooser.h"

#include "widgets/common/icons.h"
#include "widgets/common/prompts.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QStringListModel>
#include <QToolButton>

namespace oddnode {

PairChooser::PairChooser(Workspace& workspace) : m_workspace(&workspace), m_names(new QStringListModel(this)) {
    setObjectName("pairChooser");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    m_subject = addBox("subject", "Node under suspicion", &Workspace::Pair::subject);
    row->addWidget(new QLabel("against"));
    m_reference = addBox("reference", "Node to compare it with", &Workspace::Pair::reference);
    auto* button = new QToolButton;
    button->setObjectName("swapPair");
    button->setText("Swap the two nodes");
    button->setToolTip(button->text());
    button->setIcon(themedIcon("swap"));
    button->setAutoRaise(true);
    row->addWidget(button);

    connect(button, &QToolButton::clicked, this, &PairChooser::swap);
    connect(m_workspace, &Workspace::analysisChanged, this, &PairChooser::showPair);
    connect(m_workspace, &Workspace::pairChanged, this, &PairChooser::showPair);
}

void PairChooser::swap() {
    if (const auto pair = m_workspace->pair()) {
        m_workspace->setPair({pair->reference, pair->subject});
    }
}

QComboBox* PairChooser::addBox(const QString& objectName, const QString& accessibleName,
                               NodeId Workspace::Pair::* side) {
    QComboBox* box = nameBox();
    box->setObjectName(objectName);
    box->setAccessibleName(accessibleName);
    box->setToolTip(accessibleName + ". Type a part of a name to find it.");
    box->setModel(m_names);
    connect(box, &QComboBox::textActivated, this, [this, side](const QString& name) { choose(name, side); });
    connect(box->lineEdit(), &QLineEdit::editingFinished, this,
            [this, box, side] { choose(box->currentText(), side); });
    layout()->addWidget(box);
    return box;
}

void PairChooser::choose(const QString& name, NodeId Workspace::Pair::* side) {
    const auto old = m_workspace->pair();
    if (!old) {
        return;
    }
    if (const auto node = m_workspace->analysis()->incident->find(name.trimmed()); !node) {
        emit m_workspace->statusMessage("No node is named " + name);
    } else if (*node != (*old).*side) {
        Workspace::Pair pair = *old;
        pair.*side = *node;
        m_workspace->setPair(pair.subject == pair.reference ? Workspace::Pair{old->reference, old->subject} : pair);
    }
    showPair();
}

void PairChooser::showPair() {
    const auto pair = m_workspace->pair();
    if (!pair) {
        m_names->setStringList({});
        m_listed.reset();
        return;
    }
    const IncidentPtr& incident = m_workspace->analysis()->incident;
    if (m_listed.lock() != incident) {
        m_listed = incident;
        QStringList names;
        for (const Node& node : incident->nodes) {
            names << node.name;
        }
        m_names->setStringList(names);
    }
    for (const auto& [box, node] : {std::pair(m_subject, pair->subject), std::pair(m_reference, pair->reference)}) {
        box->setCurrentIndex(static_cast<int>(node.index));
        box->setEditText(incident->node(node).name);
    }
}

} // namespace oddnode
