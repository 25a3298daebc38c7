#pragma once

#include <QFont>
#include <QLabel>

namespace oddnode {

/// A label that is safe for evidence: it never reads markup, wraps, can be selected, and never widens the window.
QLabel* plainLabel(const QString& text = {});
/// The same in the palette's quieter colour.
QLabel* mutedLabel(const QString& text = {});
/// One bold line over a part of a view.
QLabel* headingLabel(const QString& text = {});

/// For evidence, at the size of the rest of the window.
QFont fixedFont();
/// A little larger or smaller than another.
QFont scaledFont(QFont font, double factor);

} // namespace oddnode
