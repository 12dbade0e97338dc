#pragma once

// Marks that several views draw. Qt's SVG writer ignores clipping, so each keeps inside its own rectangle.

#include <QPainter>
#include <vector>

#include "core/document/chart.h"
#include "views/common/theme.h"

namespace truelap::views {

/// One line of text, shortened to fit.
void draw_text(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour,
               Qt::Alignment alignment = Qt::AlignLeft);

void draw_hatching(QPainter& painter, const QRectF& box, const QColor& colour, int spacing = 7);

/// The verdict as a word on its colour. Returns the badge's rectangle.
QRect draw_badge(QPainter& painter, QPoint top_left, Verdict verdict, const Theme& colours);

using document::Legend;
using document::LegendEntry;

constexpr int legend_line_height = 20;

/// Wraps at the right edge of `box`.
void draw_legend(QPainter& painter, const QRect& box, const Legend& legend, const Theme& colours);
int legend_height(const Legend& legend, int width);

}  // namespace truelap::views
