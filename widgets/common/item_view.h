#pragma once

#include <QAbstractItemView>

#include <functional>

namespace oddnode {

/// Gives a list, table or tree its names, dense rows, and a context menu that starts with Copy (Ctrl+C).
void setUpItemView(QAbstractItemView* view, const QString& objectName, const QString& accessibleName);

/// Adds to a widget's context menu. The shortcut works while the widget has the focus.
QAction* addContextAction(QWidget* widget, const QString& text, const std::function<void()>& trigger,
                          const QKeySequence& shortcut = {});
void addContextSeparator(QWidget* widget);

/// What Copy copies: a line for each selected row, in the order shown, with tabs between the cells.
QString selectionText(const QAbstractItemView* view);

} // namespace oddnode
