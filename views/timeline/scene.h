#pragma once

#include <QRectF>
#include <optional>

#include "core/index/search.h"
#include "views/common/session.h"
#include "views/timeline/row_layout.h"

namespace truelap::views {

/// Everything that one frame of the timeline shows, and where it goes.
struct TimelineScene {
  static constexpr int titles_width = 168;
  static constexpr int ruler_height = 24;
  static constexpr int band_height = 24;  ///< The selected reading's ledger, under the ruler.
  static constexpr int rows_top = ruler_height + band_height;

  const index::Timeline* timeline = nullptr;
  const Analysis* analysis = nullptr;
  const RunViews* run = nullptr;
  const RowLayout* layout = nullptr;
  QSize size;
  Interval view;
  int scroll = 0;

  ReadingId reading = no_id;
  const ReadingDetail* detail = nullptr;  ///< Null while too much of the reading is in view to work it out.
  const index::Lane* chosen = nullptr;
  const index::Search* search = nullptr;
  std::vector<index::Item> outlined;     ///< The selected item, or a finding's evidence.
  OperationId linked_operation = no_id;  ///< Gets an arrow from its call.
  std::optional<Interval> evidence;
  std::optional<Interval> measured;
  const PlacedRow* focus = nullptr;
  bool colours_by_kernel = false;

  int plot_width() const { return std::max(1, size.width() - titles_width); }
  /// `density` is device pixels to a logical one.
  index::Viewport viewport(double density = 1) const {
    return {view, std::max(1, qRound(plot_width() * density))};
  }
  /// Held to the plot's edges.
  double x_of(Time time) const {
    return titles_width + std::clamp<double>(viewport().x_of(time), 0, plot_width());
  }
  Time time_of(double x) const { return viewport().time_of(x - titles_width); }
  bool shows(Interval interval) const { return interval.end >= view.start && interval.start <= view.end; }
  /// At least a pixel wide.
  QRectF box_of(Interval interval, double top, double height) const;

  int top_of(const PlacedRow& row) const { return rows_top + row.top - (row.pinned ? 0 : scroll); }
  /// Where a track's intervals go: the track less a margin.
  QRectF track_box(const PlacedRow& row, std::size_t track) const;
  const PlacedRow* row_at(int y) const;
  const PlacedRow* row_of(const index::Item& item) const;
  /// Absent if no row shows the item. It may be scrolled out of view.
  std::optional<QRectF> box_of(const index::Item& item) const;
  std::optional<index::Item> item_at(QPointF point) const;
};

}  // namespace truelap::views
