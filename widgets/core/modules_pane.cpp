#include "widgets/core/modules_pane.h"

#include "models/items/core/detail_rows.h"
#include "widgets/comparison/view_parts.h"
#include "widgets/core/core_table.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>
#include <QTreeView>

namespace oddnode {

ModulesPane::ModulesPane(Workspace& workspace)
    : m_workspace(&workspace),
      m_table(new CoreTable("coreModules", "Program and libraries", {"Module", "State", "Build id", "File here"})),
      m_debuginfod(new QCheckBox("Ask debuginfod")) {
    auto* locate = new QPushButton("Locate File…");
    auto* sysroot = new QPushButton("Set Sysroot…");
    locate->setObjectName("locateModule");
    locate->setToolTip("Choose a copy of a program, a library or a debug file. It is used if its build id matches.");
    sysroot->setObjectName("setSysroot");
    sysroot->setToolTip("Choose a folder that holds a copy of the node's files.");
    m_debuginfod->setObjectName("useDebuginfod");
    m_debuginfod->setToolTip("Sends build ids to the servers in DEBUGINFOD_URLS, and downloads what they have.");
    m_table->tree().setTextElideMode(Qt::ElideMiddle);

    QBoxLayout* column = flushColumn(this);
    column->addWidget(m_table, 1);
    QBoxLayout* controls = addControlRow(column);
    controls->addWidget(locate);
    controls->addWidget(sysroot);
    controls->addWidget(m_debuginfod, 1);

    connect(locate, &QPushButton::clicked, this, &ModulesPane::locateFile);
    connect(sysroot, &QPushButton::clicked, this, [this] {
        choose("Set the sysroot", QFileDialog::Directory,
               [](SymbolSearch& search, const QString& path) { search.sysroot = path; });
    });
    connect(m_debuginfod, &QCheckBox::clicked, this, [this](bool on) {
        Case edited = m_workspace->currentCase();
        edited.symbols.debuginfod = on;
        emit m_workspace->editRequested(on ? "Turn debuginfod on" : "Turn debuginfod off", edited);
    });
    const auto showChoice = [this] { m_debuginfod->setChecked(m_workspace->currentCase().symbols.debuginfod); };
    connect(m_workspace, &Workspace::caseChanged, this, showChoice);
    showChoice();
}

void ModulesPane::setCore(const CoreSummary& core) {
    m_table->setRows(moduleRows(core), "The part of the core that lists its files is missing.");
}

void ModulesPane::locateFile() {
    // Only a program may go by another name without a build id to prove it.
    const bool isProgram = m_table->tree().currentIndex().row() == 0;
    choose("Locate a program, library or debug file", QFileDialog::ExistingFile,
           [isProgram](SymbolSearch& search, const QString& path) {
               (isProgram ? search.executables : search.candidates).prepend(path);
           });
}

void ModulesPane::choose(const QString& title, QFileDialog::FileMode mode, const Change& change) {
    auto* dialog = new QFileDialog(this, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    connect(dialog, &QFileDialog::fileSelected, this, [this, title, change](const QString& path) {
        Case edited = m_workspace->currentCase();
        change(edited.symbols, path);
        emit m_workspace->editRequested(title, edited);
    });
    dialog->open();
}

} // namespace oddnode
