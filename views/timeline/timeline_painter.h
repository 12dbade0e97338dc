#pragma once

#include <QStaticText>
#include <unordered_map>

#include "views/common/drawing.h"
#include "views/timeline/pixel_row.h"
#include "views/timeline/scene.h"

namespace truelap::views {

/// Draws a scene on any device. Keep one between frames: it holds laid-out labels and working memory.
class TimelinePainter {
 public:
  void paint(QPainter& painter, const TimelineScene& scene, const Theme& colours);
  /// Call when the scene's trace or analysis changes.
  void forget_labels() { labels_.clear(); }

 private:
  struct Frame;
  struct Label {
    QString text;
    int width = 0;
    std::unordered_map<int, QStaticText> shortened;  ///< By the room that they were given.
  };

  void paint_row(const Frame& frame, const PlacedRow& row);
  void paint_track(const Frame& frame, const index::Track& track, const QRectF& box);
  void paint_collapsed(const Frame& frame, const PlacedRow& row);
  void paint_label(const Frame& frame, const index::Item& item, const QRectF& box);

  PixelRow pixels_;
  index::LaneSample sample_;
  std::vector<index::Item> roomy_;
  std::unordered_map<std::uint64_t, Label> labels_;
};

/// The colours and marks that the scene uses for its selected reading.
Legend legend_of(const TimelineScene& scene);

}  // namespace truelap::views
