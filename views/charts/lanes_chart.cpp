#include "views/charts/lanes_chart.h"

#include <QPainter>

#include "views/common/drawing.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {
namespace {

constexpr int lane_height = 20, lane_names_width = 104, lane_scale_height = 20;

int height_of(const document::Lanes& chart) {
  return static_cast<int>(chart.lanes.size()) * lane_height + lane_scale_height;
}

void paint_lanes(QPainter& painter, int width, const document::Lanes& chart, const Theme& colours) {
  constexpr int least_label_room = 50;
  const index::Viewport scale{chart.visible, std::max(1, width - lane_names_width - 30)};
  painter.setFont(chart_font(11));
  int top = 0;
  for (const document::Lane& lane : chart.lanes) {
    draw_text(painter, QRect(12, top, lane_names_width - 16, lane_height), plain(lane.name), colours.text);
    for (const document::Stretch& stretch : lane.stretches) {
      const double left = scale.x_of(stretch.interval.start);
      const QRectF box(lane_names_width + left, top + 2,
                       std::max(1.0, scale.x_of(stretch.interval.end) - left), lane_height - 4);
      painter.fillRect(box, colours(stretch.tone));
      if (box.width() >= least_label_room)
        draw_text(painter, box.adjusted(4, 0, -2, 0), plain(stretch.name), ink_on(colours(stretch.tone)));
    }
    top += lane_height;
  }
  painter.fillRect(lane_names_width, top, scale.width, 1, colours.line);
  for (const index::Ruler::Tick& tick : index::ruler_of(scale, 70).ticks) {
    const int x = lane_names_width + qRound(scale.x_of(tick.time));
    painter.fillRect(x, top, 1, 4, colours.line);
    draw_text(painter, QRect(x - 40, top + 4, 80, 16), tick.time == Time{} ? "0" : qt(tick.label),
              colours.muted, Qt::AlignHCenter);
  }
}

}  // namespace

LanesChart::LanesChart(const QString& name) {
  named(this, name);
}

void LanesChart::set_lanes(document::Lanes chart) {
  chart_ = std::move(chart);
  setAccessibleDescription(plain(chart_.title));
  setMinimumHeight(height_of(chart_) + legend_line_height);
  update();
}

void LanesChart::paintEvent(QPaintEvent* /*event*/) {
  if (chart_.lanes.empty()) return;
  QPainter painter(this);
  paint_lanes(painter, width(), chart_, theme());
  const int top = height_of(chart_);
  draw_legend(painter, QRect(12, top, width() - 12, height() - top), chart_.legend, theme());
}

Figure LanesChart::figure() const {
  return {plain(chart_.title),
          {},
          chart_.legend,
          {figure_width, height_of(chart_)},
          [chart = chart_](QPaintDevice& device, QSize size, const Figure::Frame& frame) {
            QPainter painter(&device);
            frame(painter);
            paint_lanes(painter, size.width(), chart, light_theme());
          }};
}

}  // namespace truelap::views
