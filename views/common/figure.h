#pragma once

#include <QImage>
#include <functional>

#include "views/common/drawing.h"

namespace truelap::views {

/// A chart on its way out of the window. It is always drawn in the light theme, for paper and web pages.
struct Figure {
  /// Draws the caption, and moves the painter's origin to the chart's corner.
  using Frame = std::function<void(QPainter&)>;

  QString title;
  QString subtitle;  ///< The program and the GPU.
  Legend legend;     ///< Empty if the chart draws its own.
  QSize size;        ///< Of the chart, less its caption.
  /// Opens a painter on the device and calls the frame first. QCustomPlot needs its own kind of painter.
  std::function<void(QPaintDevice&, QSize, const Frame&)> paint;
  bool takes_any_height = false;  ///< Rows and bars have a height of their own.
};

constexpr int figure_width = 1100;

/// From "WIDTHxHEIGHT", or "WIDTH" to keep each chart's own height, which gives a height of zero. Throws
/// Error.
QSize parse_figure_size(const QString& text);
Figure resized(Figure figure, QSize size);

/// Throws Error if the image would be too large.
QImage render_figure(const Figure& figure, double scale);

/// PNG, SVG or PDF, by the path's ending; `scale` applies to PNG. Writes atomically. Throws Error.
void save_figure(const Figure& figure, const QString& path, double scale = 2);

/// Writes atomically. Throws Error.
void save_bytes(const QString& path, const QByteArray& bytes);

}  // namespace truelap::views
