#include "widgets/common/item_view.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QTableView>
#include <QTreeView>

#include <map>

namespace oddnode {
namespace {

/// The row at each level, from the top. These sort in the order that a tree shows them.
std::vector<int> rowPath(QModelIndex index) {
    std::vector<int> path;
    for (; index.isValid(); index = index.parent()) {
        path.push_back(index.row());
    }
    std::ranges::reverse(path);
    return path;
}

void setUpHeader(QHeaderView* header) {
    header->setHighlightSections(false);
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
}

} // namespace

void setUpItemView(QAbstractItemView* view, const QString& objectName, const QString& accessibleName) {
    view->setObjectName(objectName);
    view->setAccessibleName(accessibleName);
    view->setEditTriggers(QAbstractItemView::NoEditTriggers);
    view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->setTabKeyNavigation(false);
    if (auto* table = qobject_cast<QTableView*>(view)) {
        const int rowHeight = table->fontMetrics().height() + 6;
        table->verticalHeader()->setMinimumSectionSize(rowHeight);
        table->verticalHeader()->setDefaultSectionSize(rowHeight);
        table->verticalHeader()->hide();
        table->setWordWrap(false);
        table->setShowGrid(false);
        setUpHeader(table->horizontalHeader());
    } else if (auto* tree = qobject_cast<QTreeView*>(view)) {
        tree->setUniformRowHeights(true);
        tree->setAllColumnsShowFocus(true);
        tree->setIndentation(14);
        setUpHeader(tree->header());
    }
    addContextAction(
        view, "&Copy", [view] { QApplication::clipboard()->setText(selectionText(view)); }, QKeySequence::Copy);
}

QAction* addContextAction(QWidget* widget, const QString& text, const std::function<void()>& trigger,
                          const QKeySequence& shortcut) {
    auto* action = new QAction(text, widget);
    action->setShortcut(shortcut);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setShortcutVisibleInContextMenu(true);
    QObject::connect(action, &QAction::triggered, widget, trigger);
    widget->addAction(action);
    widget->setContextMenuPolicy(Qt::ActionsContextMenu);
    return action;
}

void addContextSeparator(QWidget* widget) {
    auto* separator = new QAction(widget);
    separator->setSeparator(true);
    widget->addAction(separator);
}

QString selectionText(const QAbstractItemView* view) {
    if (view->selectionModel() == nullptr) {
        return {};
    }
    std::map<std::vector<int>, std::map<int, QString>> rows;
    for (const QModelIndex& index : view->selectionModel()->selectedIndexes()) {
        rows[rowPath(index)][index.column()] = index.data().toString();
    }
    QStringList lines;
    for (const auto& [path, cells] : rows) {
        QStringList texts;
        for (const auto& [column, text] : cells) {
            texts << text;
        }
        lines << QString(2 * (std::ssize(path) - 1), ' ') + texts.join('\t');
    }
    return lines.join('\n');
}

} // namespace oddnode
