#include "views/timeline/scene.h"

namespace truelap::views {

QRectF TimelineScene::box_of(Interval interval, double top, double height) const {
  const double left = x_of(interval.start);
  return {left, top, std::max(1.0, x_of(interval.end) - left), height};
}

QRectF TimelineScene::track_box(const PlacedRow& row, std::size_t track) const {
  const int height = row.track_height;
  const int margin = row.row->kind == index::RowKind::group ? 6 : height / 9;
  return QRect(titles_width, top_of(row) + static_cast<int>(track) * height + margin, plot_width(),
               height - 2 * margin);
}

const PlacedRow* TimelineScene::row_at(int y) const {
  if (y < rows_top) return nullptr;
  for (const PlacedRow& row : layout->placed()) {
    if (y >= top_of(row) && y < top_of(row) + row.height) return &row;
  }
  return nullptr;
}

const PlacedRow* TimelineScene::row_of(const index::Item& item) const {
  const Trace& trace = *timeline->trace;
  if (index::is_operation(item.mark))
    return layout->find(index::RowKind::stream, trace.operations[item.id].stream);
  if (index::is_call(item.mark)) return layout->find(index::RowKind::calls, trace.calls[item.id].thread);
  if (item.mark == index::Mark::range) {
    const PlacedRow* row = layout->find(index::RowKind::ranges, trace.ranges[item.id].thread);
    return row != nullptr ? row : layout->find(index::RowKind::range_readings, trace.ranges[item.id].thread);
  }
  if (index::is_activity(item.mark)) {
    return layout->find(item.mark == index::Mark::sample ? index::RowKind::samples
                        : item.mark == index::Mark::gap  ? index::RowKind::gaps
                                                         : index::RowKind::steps,
                        run->lanes.source(item.mark, item.id).owner);
  }
  if (item.mark == index::Mark::migration)
    return layout->find(index::RowKind::migrations, trace.migrations[item.id].process);
  if (item.mark == index::Mark::overhead)
    return layout->find(index::RowKind::overheads, trace.overheads[item.id].thread);
  if (analysis->stopwatches[analysis->readings[item.id].stopwatch].owner == Owner::library)
    return layout->find(index::RowKind::library_readings, analysis->readings[item.id].thread);
  const index::RowKind kind = item.mark == index::Mark::host_reading    ? index::RowKind::host_readings
                              : item.mark == index::Mark::event_reading ? index::RowKind::event_readings
                                                                        : index::RowKind::range_readings;
  return layout->find(kind, analysis->readings[item.id].thread);
}

std::optional<QRectF> TimelineScene::box_of(const index::Item& item) const {
  const PlacedRow* row = row_of(item);
  if (row == nullptr) return {};
  const index::Stack* stack = row->row->stack;
  const QRectF track = track_box(*row, stack == nullptr ? 0 : stack->track_of(item));
  return box_of(item.interval, track.top(), track.height());
}

std::optional<index::Item> TimelineScene::item_at(QPointF point) const {
  constexpr double slack_pixels = 3;
  const auto y = static_cast<int>(point.y());
  const PlacedRow* row = row_at(y);
  if (row == nullptr || row->row->stack == nullptr || point.x() < titles_width) return {};
  const index::Track& track = row->row->stack->tracks()[(y - top_of(*row)) / row->track_height];
  return track.nearest(time_of(point.x()), viewport().duration_of(slack_pixels));
}

}  // namespace truelap::views
