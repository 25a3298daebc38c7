#pragma once

#include "models/report/report.h"

#include <memory>

class QPainter;

namespace oddnode::report {

/// A slice of a printed report that a page break never cuts: a line, a table's row, a chart.
struct Strip {
    double height = 0;
    /// Draws it with its top left corner at the origin. The height includes the strips that continue it on its page.
    std::function<void(QPainter&, double height)> paint;
    /// It is the next slice of the same drawing, which is painted only once on a page.
    bool continues = false;
    double spaceBefore = 0;
    bool staysWithNext = false;
    /// Drawn first when this strip starts a page: its table's titles.
    std::shared_ptr<const Strip> header;
};

using Strips = std::vector<Strip>;

/// All text wraps within the width, inside a word if it has to.
Strips stripsOf(const std::vector<Section>& sections, double width);
Strip titleStrip(const QString& title, double width);

} // namespace oddnode::report
