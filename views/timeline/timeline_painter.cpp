#include "views/timeline/timeline_painter.h"

#include <QPainterPath>

#include "views/common/qt_text.h"
#include "views/timeline/item_text.h"
#include "views/timeline/overlay.h"

namespace truelap::views {
namespace {

constexpr int least_label_room = 44;
constexpr int label_step = 12;
constexpr std::size_t most_labels = 20'000;
constexpr float dimmed = 0.25F;

/// Of one that is wide enough to be drawn by itself.
Tone tone_of_item(const TimelineScene& scene, index::Mark mark, std::uint32_t id) {
  if (mark == index::Mark::gap)
    return tone_of(scene.run->activity.gaps[scene.run->lanes.source(index::Mark::gap, id).row].cause);
  if (mark != index::Mark::kernel || !scene.colours_by_kernel) return tone_of(mark);
  return document::nth_tone(scene.timeline->trace->works[scene.timeline->work_of(id)].name);
}

/// Those with a twentieth of the idle time. The kinds of host work share a colour.
void add_idle_causes(Legend& legend, const blame::Activity& activity) {
  std::map<blame::Cause, Duration> by_cause;
  Duration all{};
  for (const auto& [key, idle] : activity.idle) {
    const blame::Cause cause = std::get<blame::Cause>(key);
    by_cause[tone_of(cause) == tone_of(blame::Cause::host) ? blame::Cause::host : cause] += idle;
    all += idle;
  }
  for (const auto& [cause, idle] : by_cause) {
    if (20 * idle >= all) legend.push_back({fmt::format("idle: {}", name_of(cause)), tone_of(cause)});
  }
}

void paint_ruler(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  constexpr int height = TimelineScene::ruler_height;
  const index::Ruler ruler = index::ruler_of(scene.viewport(), 90);
  painter.setFont(chart_font(11));
  const QString origin =
      ruler.origin == Time{} ? "Time in the run" : qt(format_exact(ruler.origin.time_since_epoch()));
  draw_text(painter, QRect(10, 0, TimelineScene::titles_width - 18, height), origin, colours.muted,
            ruler.origin == Time{} ? Qt::AlignLeft : Qt::AlignRight);
  const QColor grid = mixed(colours.surface, colours.line, 0.45);
  for (const index::Ruler::Tick& tick : ruler.ticks) {
    const int x = qRound(scene.x_of(tick.time));
    painter.fillRect(x, height, 1, scene.size.height() - height, grid);
    painter.fillRect(x, 6, 1, height - 6, colours.line);
    if (x + 8 + painter.fontMetrics().horizontalAdvance(qt(tick.label)) < scene.size.width())
      draw_text(painter, QRect(x + 5, 0, 85, height), qt(tick.label), colours.muted);
  }
  painter.fillRect(0, height - 1, scene.size.width(), 1, colours.line);
}

void paint_title(QPainter& painter, const TimelineScene& scene, const PlacedRow& row, const Theme& colours) {
  const bool group = row.row->kind == index::RowKind::group;
  const int left = 10 + (row.pinned ? 1 : row.row->depth) * 12;
  const QRect line(0, scene.top_of(row), TimelineScene::titles_width, row.track_height);
  if (&row == scene.focus)
    painter.fillRect(QRect(line.topLeft(), QSize(line.width(), row.height)), colours.selection);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  const double middle = line.top() + line.height() / 2.0;
  if (group) {
    painter.setBrush(colours.muted);
    const QPolygonF open{{{-4, -2}, {4, -2}, {0, 3}}};
    const QPolygonF closed{{{-2, -4}, {3, 0}, {-2, 4}}};
    painter.drawPolygon((row.hidden.empty() ? open : closed).translated(left + 3, middle));
  } else if (row.pinned) {
    painter.setBrush(colours.accent);
    painter.drawEllipse(QPointF(12, middle - 2), 3, 3);
    painter.drawRect(QRectF(11.5, middle, 1, 6));
  }
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setFont(chart_font(12, group));
  // An open group's own row is empty, so a long GPU name can run on into it.
  const int right = group && row.hidden.empty() ? scene.size.width() : line.width();
  const int indent = group ? left + 12 : left;
  draw_text(painter, QRect(indent, line.top(), right - indent - 4, line.height()), plain(row.row->title),
            colours.text);
}

void paint_gauge(QPainter& painter, const TimelineScene& scene, const PlacedRow& row, const Theme& colours) {
  const Conditions& conditions = scene.timeline->trace->conditions;
  const std::vector<std::uint32_t>& ids = scene.timeline->conditions[row.row->owner];
  const index::Gauge& gauge = row.row->gauge;
  const QRectF box = scene.track_box(row, 0);
  const auto first_after = [&](auto from, Time time) {
    return std::partition_point(from, ids.end(),
                                [&](std::uint32_t id) { return conditions[id].time <= time; });
  };
  const QColor colour = colours(tone::neutral);
  QColor fill = colour;
  fill.setAlphaF(0.18F);
  std::int32_t low = gauge.highest;
  std::int32_t high = -1;
  auto next = first_after(ids.begin(), scene.view.start);
  if (next != ids.begin()) --next;
  while (next != ids.end() && conditions[*next].time < scene.view.end) {
    const Condition sample = conditions[*next];
    next = first_after(next, std::max(sample.time, scene.view.start) + scene.viewport().duration_of(1));
    const std::int32_t value = sample.*gauge.field;
    if (value < 0) continue;
    low = std::min(low, value);
    high = std::max(high, value);
    const Time end =
        next == ids.end() ? std::max(sample.time, scene.timeline->extent.end) : conditions[*next].time;
    const double height = std::max(1.0, box.height() * value / gauge.highest);
    const QRectF step = scene.box_of({sample.time, end}, box.bottom() - height, height);
    painter.fillRect(step, fill);
    painter.fillRect(QRectF(step.topLeft(), QSizeF(step.width(), 1)), colour);
  }
  if (high < 0) return;
  low /= gauge.per_unit;
  high /= gauge.per_unit;
  painter.setFont(chart_font(11));
  const QString label =
      low == high ? formatted("{} {}", low, gauge.unit) : formatted("{} to {} {}", low, high, gauge.unit);
  painter.fillRect(QRectF(box.left() + 3, box.top() + 1, painter.fontMetrics().horizontalAdvance(label) + 6,
                          box.height() - 2),
                   colours.surface);
  draw_text(painter, box.adjusted(6, 0, 0, 0), label, colours.muted);
}

/// In a long run, these rows would otherwise seem to say that there are no more steps or gaps.
void paint_part_left_out(QPainter& painter, const TimelineScene& scene, const PlacedRow& row,
                         const Theme& colours) {
  Time from = latest_time;
  if (row.row->kind == index::RowKind::gaps && scene.run->activity.is_cut_short)
    from = scene.run->activity.covered.end;
  if (row.row->kind == index::RowKind::steps) {
    const auto profile =
        std::ranges::find(scene.run->profile.processes, row.row->owner, &blame::Profile::process);
    if (profile->work_goes_on_until) from = profile->interval.end;
  }
  if (from >= scene.view.end) return;
  const QRectF track = scene.track_box(row, 0);
  const QRectF box = scene.box_of({from, latest_time}, track.top(), track.height());
  painter.fillRect(box, mixed(colours.surface, colours.line, 0.35));
  draw_text(painter, box.adjusted(6, 0, 0, 0),
            "Not worked out this far into the run. Drag on the ruler to profile a range.", colours.muted);
}

}  // namespace

struct TimelinePainter::Frame {
  QPainter& painter;
  const TimelineScene& scene;
  const Theme& colours;
  index::Viewport viewport;  ///< In device pixels.
  QFont font;
};

void TimelinePainter::paint(QPainter& painter, const TimelineScene& scene, const Theme& colours) {
  if (labels_.size() > most_labels) labels_.clear();
  const Frame frame{painter, scene, colours, scene.viewport(painter.device()->devicePixelRatioF()),
                    chart_font(11)};
  const int width = scene.size.width();
  const int height = scene.size.height();
  painter.fillRect(QRect({}, scene.size), colours.surface);
  paint_ruler(painter, scene, colours);
  paint_under_rows(painter, scene, colours);

  const int scrolled_top = TimelineScene::rows_top + scene.layout->pinned_height();
  painter.save();
  for (const PlacedRow& row : scene.layout->placed()) {
    const int top = row.pinned ? TimelineScene::rows_top : scrolled_top;
    if (scene.top_of(row) + row.height <= top || scene.top_of(row) >= height) continue;
    painter.setClipRect(0, top, width, height - top);
    paint_row(frame, row);
  }
  painter.restore();
  painter.fillRect(0, TimelineScene::rows_top - 1, width, 1, colours.line);
  if (scrolled_top > TimelineScene::rows_top) painter.fillRect(0, scrolled_top - 1, width, 1, colours.muted);
  paint_over_rows(painter, scene, colours);
}

void TimelinePainter::paint_row(const Frame& frame, const PlacedRow& row) {
  const TimelineScene& scene = frame.scene;
  if (row.row->kind == index::RowKind::group) {
    QColor strip = frame.colours.muted;
    strip.setAlphaF(0.1F);
    frame.painter.fillRect(0, scene.top_of(row), scene.size.width(), row.height, strip);
    if (!row.hidden.empty()) paint_collapsed(frame, row);
  } else {
    frame.painter.fillRect(TimelineScene::titles_width - 1, scene.top_of(row), 1, row.height,
                           frame.colours.line);
  }
  paint_title(frame.painter, scene, row, frame.colours);
  if (row.row->kind == index::RowKind::condition) paint_gauge(frame.painter, scene, row, frame.colours);
  if (row.row->stack == nullptr) return;
  frame.painter.setFont(frame.font);
  const std::vector<index::Track>& tracks = row.row->stack->tracks();
  for (std::size_t index = 0; index < tracks.size(); ++index)
    paint_track(frame, tracks[index], scene.track_box(row, index));
  paint_part_left_out(frame.painter, scene, row, frame.colours);
}

void TimelinePainter::paint_collapsed(const Frame& frame, const PlacedRow& row) {
  pixels_.clear(frame.viewport.width);
  for (const index::TimelineRow& member : row.hidden) {
    if (member.kind != index::RowKind::stream && member.kind != index::RowKind::calls) continue;
    for (const index::Layer& layer : member.stack->tracks().front().layers()) {
      pixels_.add_lane(layer.lane, frame.viewport, frame.colours(tone_of(layer.mark)));
    }
  }
  pixels_.draw(frame.painter, frame.scene.track_box(row, 0));
}

void TimelinePainter::paint_track(const Frame& frame, const index::Track& track, const QRectF& box) {
  const TimelineScene& scene = frame.scene;
  const Duration least_labelled = scene.viewport().duration_of(least_label_room);
  pixels_.clear(frame.viewport.width);
  roomy_.clear();
  for (const index::Layer& layer : track.layers()) {
    const QColor colour = frame.colours(tone_of(layer.mark));

    layer.lane.sample(frame.viewport, sample_);
    pixels_.add_busy(sample_.busy, colour);
    for (const auto& [id, interval] : sample_.wide) {
      const bool wanted = scene.search == nullptr || index::is_reading(layer.mark) ||
                          index::is_activity(layer.mark) || scene.search->matches(layer.mark, id);
      const QColor own = frame.colours(tone_of_item(scene, layer.mark, id));
      pixels_.add_interval(frame.viewport, interval,
                           wanted ? own : mixed(frame.colours.surface, own, dimmed));
      if (wanted && interval.clipped(scene.view).length() >= least_labelled)
        roomy_.push_back({layer.mark, id, interval});
    }
  }
  pixels_.draw(frame.painter, box);
  std::optional<Tone> inked;
  for (const index::Item& item : roomy_) {
    const Tone tone = tone_of_item(scene, item.mark, item.id);
    if (std::exchange(inked, tone) != tone) frame.painter.setPen(ink_on(frame.colours(tone)));
    paint_label(frame, item, scene.box_of(item.interval, box.top(), box.height()));
  }
}

void TimelinePainter::paint_label(const Frame& frame, const index::Item& item, const QRectF& box) {
  Label& label = labels_[label_key(frame.scene, item.mark, item.id)];
  if (label.text.isNull()) {
    label.text = label_of(frame.scene, item.mark, item.id);
    label.width = frame.painter.fontMetrics().horizontalAdvance(label.text) + 1;
  }
  const int free = static_cast<int>(box.width()) - 8;
  const int room = free >= label.width ? label.width : free / label_step * label_step;
  const auto [entry, is_new] = label.shortened.try_emplace(room);
  QStaticText& text = entry->second;
  if (is_new) {
    text.setTextFormat(Qt::PlainText);
    text.setText(frame.painter.fontMetrics().elidedText(label.text, Qt::ElideRight, room));
    text.prepare({}, frame.font);
  }
  frame.painter.drawStaticText(qRound(box.left()) + 5, qRound(box.center().y() - text.size().height() / 2),
                               text);
}

Legend legend_of(const TimelineScene& scene) {
  Legend legend;
  if (scene.reading == no_id) {
    for (const auto& [name, mark] : {std::pair{"kernel", index::Mark::kernel},
                                     {"copy", index::Mark::copy},
                                     {"submitting call", index::Mark::submit_call},
                                     {"waiting call", index::Mark::wait_call},
                                     {"allocation", index::Mark::memory_call},
                                     {"setup", index::Mark::setup_call}}) {
      legend.push_back({name, tone_of(mark)});
    }
    if (scene.run != nullptr) add_idle_causes(legend, scene.run->activity);
    return legend;
  }
  const Reading& reading = scene.analysis->readings[scene.reading];
  for (const TermInfo& term : all_terms) {
    const Duration size = reading.ledger[term.term];
    if (size > 0ns && term.term != Term::clock)
      legend.push_back({fmt::format("{} {}", term.name, format_duration(size)), tone_of(term.term)});
  }
  if (reading.missed > 0ns)
    legend.push_back(
        {"missed " + format_duration(reading.missed), tone::missed, LegendEntry::Swatch::hatched});
  if (reading.window_basis != Basis::measured)
    legend.push_back({"inferred edge", tone::neutral, LegendEntry::Swatch::dashed});
  return legend;
}

}  // namespace truelap::views
