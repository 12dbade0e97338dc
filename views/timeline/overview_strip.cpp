#include "views/timeline/overview_strip.h"

#include <QMouseEvent>

#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {
namespace {

constexpr int strip_height = 36;
constexpr int activity_top = 4;
constexpr int activity_height = 20;

/// For each pixel, the share of it in which some stream was busy, counting overlaps twice.
std::vector<float> gpu_activity(const index::Timeline& timeline, const index::Viewport& viewport) {
  std::vector<float> activity(viewport.width);
  index::LaneSample sample;
  for (const index::Stack& stream : timeline.operations) {
    for (const index::Track& track : stream.tracks()) {
      for (const index::Layer& layer : track.layers()) {
        layer.lane.sample(viewport, sample);
        std::transform(activity.begin(), activity.end(), sample.busy.begin(), activity.begin(), std::plus());
        for (const index::Found& wide : sample.wide) {
          const Interval interval = wide.interval.clipped(viewport.view);
          std::fill(activity.begin() + qRound(viewport.x_of(interval.start)),
                    activity.begin() + qRound(viewport.x_of(interval.end)), 1.0F);
        }
      }
    }
  }
  return activity;
}

}  // namespace

OverviewStrip::OverviewStrip(Session& session, TimelineView& timeline)
    : session_(session), timeline_(timeline) {
  named(this, "Overview");
  setFixedHeight(strip_height);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setToolTip("The whole run. Click to move the view there; drag to choose it.");
  const auto redraw = [this] {
    background_ = {};
    update();
  };
  connect(&timeline, &TimelineView::view_changed, this, qOverload<>(&QWidget::update));
  connect(&session, &Session::stopwatch_changed, this, [this] { readings_.reset(); });
  connect(&session, &Session::selection_changed, this, redraw);
  connect(&session, &Session::restyled, this, redraw);
}

index::Viewport OverviewStrip::whole_run() const {
  return {index::padded(session_.timeline()->extent, 0.01),
          std::max(1, width() - TimelineScene::titles_width)};
}

Time OverviewStrip::time_of(const QMouseEvent& event) const {
  return whole_run().time_of(event.position().x() - TimelineScene::titles_width);
}

void OverviewStrip::paint_background() {
  const Theme& colours = theme();
  background_ = QPixmap(size() * devicePixelRatioF());
  background_.setDevicePixelRatio(devicePixelRatioF());
  background_.fill(colours.surface);
  QPainter painter(&background_);
  constexpr int left = TimelineScene::titles_width;
  const index::Viewport viewport = whole_run();
  painter.fillRect(0, strip_height - 1, width(), 1, colours.line);
  painter.fillRect(left, activity_top, viewport.width, activity_height, colours.raised);
  painter.setFont(chart_font(11));
  draw_text(painter, QRect(10, 0, left - 14, strip_height),
            "All recorded, " + qt(session_.timeline()->extent.length()), colours.muted);

  const std::vector<float> activity = gpu_activity(*session_.timeline(), viewport);
  for (int pixel = 0; pixel < viewport.width; ++pixel) {
    if (activity[pixel] <= 0) continue;
    const int height = std::clamp(qRound(activity[pixel] * activity_height), 2, activity_height);
    painter.fillRect(left + pixel, activity_top + activity_height - height, 1, height, colours(tone::kernel));
  }
  const Stopwatch* stopwatch = session_.stopwatch();
  if (stopwatch == nullptr) return;
  if (!readings_) readings_ = session_.reading_lanes()->lane_of(stopwatch->readings);
  const index::Lane* chosen = timeline_.chosen_lane();
  PixelRow marks;
  marks.clear(viewport.width);
  marks.add_lane(chosen != nullptr ? *chosen : *readings_, viewport,
                 chosen != nullptr ? colours.accent : colours(tone_of(index::mark_of(stopwatch->kind))));
  marks.draw(painter, QRect(left, activity_top + activity_height + 2, viewport.width, 5));
}

void OverviewStrip::paintEvent(QPaintEvent* /*event*/) {
  if (session_.timeline() == nullptr) return;
  if (background_.size() != size() * devicePixelRatioF()) paint_background();
  QPainter painter(this);
  painter.drawPixmap(0, 0, background_);
  const index::Viewport viewport = whole_run();
  const Interval shown = timeline_.view().clipped(viewport.view);
  const double length = viewport.x_of(shown.end) - viewport.x_of(shown.start);
  const double grow = std::max(0.0, 6 - length) / 2;
  QColor fill = theme().accent;
  painter.setPen(QPen(fill, 1.5));
  fill.setAlphaF(0.14F);
  painter.setBrush(fill);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.drawRoundedRect(QRectF(TimelineScene::titles_width + viewport.x_of(shown.start) - grow, 2,
                                 length + 2 * grow - 1, strip_height - 5),
                          2, 2);
}

void OverviewStrip::mousePressEvent(QMouseEvent* event) {
  if (session_.timeline() == nullptr || event->position().x() < TimelineScene::titles_width) return;
  pressed_ = time_of(*event);
  dragged_ = false;
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event) {
  if (!pressed_) return;
  const Time from = *pressed_;
  const Time to = time_of(*event);
  dragged_ = dragged_ || abs(to - from) > whole_run().duration_of(3);
  if (dragged_) timeline_.set_view({std::min(from, to), std::max(from, to)}, ViewHistory::Move::gesture);
}

void OverviewStrip::mouseReleaseEvent(QMouseEvent* /*event*/) {
  const std::optional<Time> pressed = std::exchange(pressed_, std::nullopt);
  if (!pressed || dragged_) return;
  const Duration length = timeline_.view().length();
  timeline_.set_view({*pressed - length / 2, *pressed - length / 2 + length});
}

}  // namespace truelap::views
