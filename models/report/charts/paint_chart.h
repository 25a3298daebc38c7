#pragma once

#include "models/report/ink.h"
#include "models/report/report.h"

class QPainter;

namespace oddnode::report {

constexpr QSize chartSize(680, 180);

/// Draws with nothing but a painter, which unlike Qt Charts works on any thread and keeps text as text in SVG and PDF.
/// What it draws is bounded by the pixels, however many nodes and readings there are.
void paintChart(QPainter& painter, const Chart& chart, QSize size, const Ink& ink);

/// "GPU temperature (°C)"
QString chartHeading(const Chart& chart);

} // namespace oddnode::report
