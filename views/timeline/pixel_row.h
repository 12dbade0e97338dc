#pragma once

#include <QPainter>
#include <vector>

#include "core/index/lane.h"

namespace truelap::views {

/// One line of pixels, stretched to a track's height when drawn. Its cost does not depend on how many
/// intervals went into it.
class PixelRow {
 public:
  void clear(int width) { pixels_.assign(width, 0); }

  /// Each pixel is as opaque as it is busy, so an idle GPU never looks full; a lone interval still shows.
  void add_busy(const std::vector<float>& busy, const QColor& colour, float opacity = 1);
  /// The last pixel is paler, which parts an interval from the next.
  void add_interval(const index::Viewport& viewport, Interval interval, const QColor& colour);
  /// Samples `lane` and adds all of it.
  void add_lane(const index::Lane& lane, const index::Viewport& viewport, const QColor& colour);
  void set(int pixel, QRgb colour) { pixels_[pixel] = colour; }

  /// An image on a screen; rectangles in SVG and PDF, where a stretched image would blur.
  void draw(QPainter& painter, const QRectF& box) const;

 private:
  std::vector<QRgb> pixels_;  ///< Premultiplied.
  index::LaneSample sample_;
};

}  // namespace truelap::views
