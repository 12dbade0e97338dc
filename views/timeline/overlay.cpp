#include "views/timeline/overlay.h"

#include <QPainterPath>
#include <cmath>

#include "views/common/qt_text.h"
#include "views/timeline/pixel_row.h"

namespace truelap::views {
namespace {

constexpr std::size_t most_arrows = 24;
constexpr int band_top = TimelineScene::ruler_height + 3;
constexpr int band_inside = TimelineScene::band_height - 7;

QColor translucent(QColor colour, float opacity) {
  colour.setAlphaF(opacity);
  return colour;
}

QRectF down_all_rows(const TimelineScene& scene, Interval interval) {
  return scene.box_of(interval, TimelineScene::rows_top, scene.size.height() - TimelineScene::rows_top);
}

/// Writes on the band if the text fits.
bool label_band(QPainter& painter, const QRectF& box, const QString& text, const QColor& ink,
                const QColor& paper = {}) {
  const int width = painter.fontMetrics().horizontalAdvance(text) + 10;
  if (width > box.width()) return false;
  const QRectF middle(box.center().x() - width / 2.0, box.top() + 1, width, box.height() - 1);
  if (paper.isValid()) painter.fillRect(middle, paper);
  draw_text(painter, middle, text, ink, Qt::AlignHCenter);
  return true;
}

std::span<const Segment> segments_in_view(const TimelineScene& scene) {
  const std::vector<Segment>& all = scene.detail->segments;
  const auto first = std::partition_point(
      all.begin(), all.end(), [&](const Segment& s) { return s.interval.end <= scene.view.start; });
  return {first, std::partition_point(first, all.end(),
                                      [&](const Segment& s) { return s.interval.start < scene.view.end; })};
}

void paint_segments(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  const index::Viewport viewport = scene.viewport(painter.device()->devicePixelRatioF());
  // Where several terms share a pixel their colours mix by time, so the band keeps the ledger's proportions.
  std::vector<std::array<float, all_terms.size()>> shares(viewport.width);
  for (const Segment& segment : segments_in_view(scene)) {
    const double left = std::max(0.0, viewport.x_of(segment.interval.start));
    const double right = std::min<double>(viewport.width, viewport.x_of(segment.interval.end));
    for (int pixel = static_cast<int>(left); pixel < right; ++pixel) {
      shares[pixel][static_cast<std::size_t>(segment.term)] +=
          static_cast<float>(std::min<double>(right, pixel + 1) - std::max<double>(left, pixel));
    }
  }
  PixelRow band;
  PixelRow shade;
  band.clear(viewport.width);
  shade.clear(viewport.width);
  for (int pixel = 0; pixel < viewport.width; ++pixel) {
    QColor colour;
    float covered = 0;
    for (const TermInfo& term : all_terms) {
      const float share = shares[pixel][static_cast<std::size_t>(term.term)];
      if (share <= 0) continue;
      covered += share;
      colour = mixed(colour, colours(tone_of(term.term)), share / covered);
    }
    if (covered == 0) continue;
    band.set(pixel, colour.rgb());
    shade.set(pixel, mixed(colours.surface, colour, 0.15).rgb());
  }
  band.draw(painter, scene.box_of(scene.view, band_top, band_inside));
  shade.draw(painter, down_all_rows(scene, scene.view));

  const Duration least_labelled = scene.viewport().duration_of(36);
  for (const Segment& segment : segments_in_view(scene)) {
    if (segment.interval.length() < least_labelled) continue;
    const QRectF box = scene.box_of(segment.interval, band_top, band_inside);
    const QColor ink = ink_on(colours(tone_of(segment.term)));
    const QString name = qt(name_of(segment.term));
    if (!label_band(painter, box, name + " " + qt(segment.interval.length()), ink))
      label_band(painter, box, name, ink);
  }
}

/// The missed work in view, with stretches less than two pixels apart joined.
std::vector<Interval> missed_in_view(const TimelineScene& scene) {
  std::vector<Interval> joined;
  const Duration near = scene.viewport().duration_of(2);
  for (const Interval missed : scene.detail->missed) {
    if (!missed.overlaps(scene.view)) continue;
    if (joined.empty() || missed.start - joined.back().end > near) joined.push_back(missed);
    joined.back().end = missed.end;
  }
  return joined;
}

void paint_missed(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  const QColor colour = colours(tone::missed);
  const Duration total = scene.analysis->readings[scene.reading].missed;
  const std::vector<Interval> stretches = missed_in_view(scene);
  for (const Interval missed : stretches) {
    const QRectF box = scene.box_of(missed, band_top, band_inside);
    draw_hatching(painter, down_all_rows(scene, missed), mixed(colours.surface, colour, 0.3), 12);
    draw_hatching(painter, box, colour, 5);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(box);
    const QString sized = stretches.size() == 1 ? "missed " + qt(total) : "missed";
    for (const QString& text : {sized + ": its work ran outside the reading", sized, QString("missed")}) {
      if (label_band(painter, box, text, colour, colours.surface)) break;
    }
  }
}

void paint_edges(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  const Reading& reading = scene.analysis->readings[scene.reading];
  const bool measured = reading.window_basis == Basis::measured;
  for (const Time edge : {reading.window.start, reading.window.end}) {
    const Duration shift = edge - reading.window.start;
    const Interval bounds{reading.start_bounds.start + shift, reading.start_bounds.end + shift};
    if (!bounds.empty() && scene.shows(bounds)) {
      painter.fillRect(scene.box_of(bounds, TimelineScene::rows_top - 3, 3), colours.muted);
    }
    if (!scene.shows({edge, edge})) continue;
    const int x = qRound(scene.x_of(edge));
    painter.setPen(QPen(translucent(colours.text, 0.7F), 1, measured ? Qt::SolidLine : Qt::DashLine));
    painter.drawLine(x, band_top, x, scene.size.height());
  }
}

void paint_head(QPainter& painter, QPointF tip, QPointF direction, const QColor& colour) {
  const QPointF across(-direction.y() * 3.5, direction.x() * 3.5);
  const QPointF base = tip - direction * 7;
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(QPolygonF({tip, base + across, base - across}));
}

/// Says at the plot's edge how far away the end of an arrow is.
void paint_off_screen(QPainter& painter, const TimelineScene& scene, Time time, double y,
                      const Theme& colours) {
  const bool early = time < scene.view.start;
  const QString text = early ? "launched " + qt(scene.view.start - time) + " earlier"
                             : "starts " + qt(time - scene.view.end) + " later";
  const double width = painter.fontMetrics().horizontalAdvance(text) + 24;
  const QRectF tag(early ? scene.x_of(time) + 1 : scene.x_of(time) - width - 1, y - 9, width, 18);
  painter.setPen(colours.muted);
  painter.setBrush(colours.surface);
  painter.drawRoundedRect(tag, 4, 4);
  paint_head(painter, {early ? tag.left() + 4 : tag.right() - 4, y}, {early ? -1.0 : 1.0, 0}, colours.text);
  draw_text(painter, tag.adjusted(early ? 16 : 6, 0, 0, 0), text, colours.text);
}

void paint_arrows(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  const Trace& trace = *scene.timeline->trace;
  std::vector<OperationId> shown;
  if (scene.detail != nullptr) {
    for (const OperationId id : scene.detail->operations) {
      const Operation operation = trace.operations[id];
      if (operation.call == no_id) continue;
      if (scene.shows(operation.interval()) || scene.shows(trace.calls[operation.call].interval()))
        shown.push_back(id);
    }
    // More would hide the rows; the first and the last still show how far the GPU lags.
    if (shown.size() > most_arrows) shown = {shown.front(), shown.back()};
  }
  if (scene.linked_operation != no_id) shown.insert(shown.begin(), scene.linked_operation);

  bool tagged_early = false;
  bool tagged_late = false;
  for (const OperationId id : shown) {
    const index::Item operation = index::operation_item(trace, id);
    const index::Item call = index::call_item(trace, trace.operations[id].call);
    const std::optional<QRectF> from = scene.box_of(call);
    const std::optional<QRectF> to = scene.box_of(operation);
    if (!from || !to || !(scene.shows(call.interval) || scene.shows(operation.interval))) continue;
    const double down = to->top() > from->top() ? 1 : -1;
    const QPointF start(from->left() + std::min(from->width() / 2, 4.0),
                        down > 0 ? from->bottom() : from->top());
    const QPointF end(to->left(), down > 0 ? to->top() : to->bottom());
    const double middle = (start.y() + end.y()) / 2;
    QPainterPath path(start);
    path.cubicTo({start.x(), middle}, {end.x(), middle - 6 * down}, {end.x(), end.y() - 6 * down});
    const QColor colour = id == scene.linked_operation ? colours.accent : translucent(colours.text, 0.65F);
    painter.strokePath(path, QPen(colour, 1));
    paint_head(painter, end, {0, down}, colour);
    if (call.interval.end < scene.view.start && !std::exchange(tagged_early, true)) {
      paint_off_screen(painter, scene, call.interval.start, from->center().y(), colours);
    }
    if (operation.interval.start > scene.view.end && !std::exchange(tagged_late, true)) {
      paint_off_screen(painter, scene, operation.interval.start, to->center().y(), colours);
    }
  }
}

void paint_outline(QPainter& painter, const TimelineScene& scene, const index::Item& item, const QPen& pen) {
  const std::optional<QRectF> box = scene.shows(item.interval) ? scene.box_of(item) : std::nullopt;
  if (!box) return;
  painter.setPen(pen);
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(*box);
}

/// A bar too short for its label gets the reading beside it: the short one is often the wrong one.
void paint_selected_reading(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  const Reading& reading = scene.analysis->readings[scene.reading];
  const index::Item item = index::reading_item(*scene.analysis, scene.reading);
  paint_outline(
      painter, scene, item,
      QPen(colours.text, 1.5, reading.window_basis == Basis::measured ? Qt::SolidLine : Qt::DashLine));
  const std::optional<QRectF> box = scene.box_of(item);
  if (!box || box->width() >= 64 || !scene.shows(item.interval)) return;
  const QString text = reading.failed ? "failed" : "read " + qt(reading.value);
  const double width = painter.fontMetrics().horizontalAdvance(text) + 14;
  const bool on_left = box->left() - width - 5 > TimelineScene::titles_width;
  const QRectF tag(on_left ? box->left() - width - 5 : box->right() + 5, box->center().y() - 9, width, 18);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colours(tone_of(reading.verdict)));
  painter.drawRoundedRect(tag, 4, 4);
  draw_text(painter, tag, text, colours.surface, Qt::AlignHCenter);
}

void paint_gaps(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  for (const Gap& gap : scene.timeline->trace->gaps) {
    if (!scene.shows(gap.interval)) continue;
    const QRectF box = down_all_rows(scene, gap.interval);
    painter.fillRect(box, translucent(colours.muted, 0.12F));
    label_band(painter, QRectF(box.left(), box.bottom() - 20, box.width(), 20),
               gap.kind == GapKind::lost ? "records may be missing here" : "not in this capture",
               colours.muted, colours.surface);
  }
}

void paint_range(QPainter& painter, const TimelineScene& scene, Interval interval, const QString& text,
                 const Theme& colours) {
  if (!scene.shows(interval)) return;
  const QRectF box = scene.box_of(interval, TimelineScene::ruler_height - 3, 3);
  painter.fillRect(box, colours.accent);
  for (const double x : {box.left(), box.right() - 1}) {
    painter.fillRect(QRectF(x, box.top(), 1, scene.size.height() - box.top()), colours.accent);
  }
  const double width = painter.fontMetrics().horizontalAdvance(text) + 14;
  const double left = std::max<double>(TimelineScene::titles_width,
                                       std::min(box.center().x() - width / 2, scene.size.width() - width));
  const QRectF tag(left, 3, width, TimelineScene::ruler_height - 6);
  painter.fillRect(tag, colours.accent);
  draw_text(painter, tag, text, colours.surface, Qt::AlignHCenter);
}

}  // namespace

void paint_under_rows(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  if (scene.chosen != nullptr) {
    const index::Viewport viewport = scene.viewport(painter.device()->devicePixelRatioF());
    PixelRow marks;
    marks.clear(viewport.width);
    marks.add_lane(*scene.chosen, viewport, colours.accent);
    marks.draw(painter, scene.box_of(scene.view, TimelineScene::ruler_height - 5, 5));
  }
  if (scene.reading == no_id) return;
  painter.setFont(chart_font(12, true));
  draw_text(painter, QRect(10, band_top, TimelineScene::titles_width - 14, band_inside), "Selected reading",
            colours.text);
  painter.setFont(chart_font(11, true));
  const Interval window = scene.analysis->readings[scene.reading].window;
  if (scene.detail != nullptr) {
    paint_segments(painter, scene, colours);
    paint_missed(painter, scene, colours);
  } else if (scene.shows(window)) {
    const QRectF box = scene.box_of(window, band_top, band_inside);
    painter.fillRect(down_all_rows(scene, window), translucent(colours.accent, 0.08F));
    painter.fillRect(box, colours.selection);
    label_band(painter, box, "zoom in to see the terms", colours.text);
  }
}

void paint_over_rows(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  painter.setFont(chart_font(11, true));
  paint_gaps(painter, scene, colours);
  if (scene.reading != no_id) paint_edges(painter, scene, colours);
  if (scene.evidence)
    paint_range(painter, scene, *scene.evidence, "evidence: " + qt(scene.evidence->length()), colours);
  if (scene.measured)
    paint_range(painter, scene, *scene.measured, qt(format_exact(scene.measured->length())), colours);
  painter.save();
  painter.setClipRect(QRect(QPoint(TimelineScene::titles_width, TimelineScene::rows_top), scene.size));
  painter.setRenderHint(QPainter::Antialiasing);
  if (scene.reading != no_id) paint_selected_reading(painter, scene, colours);
  painter.setFont(chart_font(11));
  paint_arrows(painter, scene, colours);
  for (const index::Item& item : scene.outlined) paint_outline(painter, scene, item, QPen(colours.accent, 2));
  painter.restore();
}

}  // namespace truelap::views
