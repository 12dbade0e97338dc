#include "views/charts/flame_chart.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {
namespace {

using Box = document::Flame::Box;

Interval extent_of(const Box& box) {
  return {Time{box.start}, Time{box.start + box.size}};
}

QRectF rectangle_of(const Box& box, Interval shown, int width) {
  const index::Viewport scale{shown, width};
  const Interval inside = extent_of(box).clipped(shown);
  return {scale.x_of(inside.start), 1.0 * box.level * FlameChart::level_height,
          scale.x_of(inside.end) - scale.x_of(inside.start), FlameChart::level_height - 1.0};
}

int height_of(const document::Flame& flame) {
  return flame.boxes.empty()
             ? 0
             : (std::ranges::max(flame.boxes, {}, &Box::level).level + 1) * FlameChart::level_height;
}

void paint_flame(QPainter& painter, int width, const document::Flame& flame, Interval shown,
                 const Theme& colours) {
  constexpr int least_label_room = 30;
  painter.setFont(chart_font(11));
  for (const Box& box : flame.boxes) {
    const QRectF place = rectangle_of(box, shown, width);
    if (place.width() < 0.5) continue;
    const QColor colour = colours(box.tone);
    painter.fillRect(place.adjusted(0, 0, place.width() > 3 ? -1 : 0, 0), colour);
    if (place.width() >= least_label_room)
      draw_text(painter, place.adjusted(5, 0, -4, 0), plain(box.name) + "  " + qt(box.size), ink_on(colour));
  }
}

}  // namespace

FlameChart::FlameChart(const QString& name) {
  named(this, name);
}

void FlameChart::set_flame(document::Flame flame) {
  flame_ = std::move(flame);
  shown_ = flame_.boxes.empty() ? Interval{} : extent_of(flame_.boxes.front());
  setAccessibleDescription(plain(flame_.title));
  setMinimumHeight(height_of(flame_));
  update();
}

const Box* FlameChart::box_at(QPointF point) const {
  const auto found = std::ranges::find_if(
      flame_.boxes, [&](const Box& box) { return rectangle_of(box, shown_, width()).contains(point); });
  return found == flame_.boxes.end() ? nullptr : &*found;
}

bool FlameChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const Box* box = box_at(help->pos());
  const QString text = box == nullptr
                           ? QString()
                           : formatted("{}\n{}, {:.1f}%{}", printable(box->name), format_duration(box->size),
                                       100.0 * ns(box->size) / ns(flame_.boxes.front().size),
                                       box->detail.empty() ? "" : ", in " + printable(box->detail));
  QToolTip::showText(help->globalPos(), plain_tooltip(text), this);
  return true;
}

void FlameChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paint_flame(painter, width(), flame_, shown_, theme());
}

void FlameChart::mouseReleaseEvent(QMouseEvent* event) {
  const Box* box = box_at(event->position());
  if (box == nullptr) return;
  clicked_ = *box;
  shown_ = extent_of(*box);
  update();
}

/// The first of its two clicks has zoomed, so another box may be under the pointer by now.
void FlameChart::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  if (clicked_ && on_box_) on_box_(*clicked_);
}

Figure FlameChart::figure() const {
  return {plain(flame_.title),
          {},
          flame_.legend,
          {figure_width, height_of(flame_)},
          [flame = flame_, shown = shown_](QPaintDevice& device, QSize size, const Figure::Frame& frame) {
            QPainter painter(&device);
            frame(painter);
            document::Flame fitting = flame;
            std::erase_if(fitting.boxes,
                          [size](const Box& box) { return (box.level + 1) * level_height > size.height(); });
            paint_flame(painter, size.width(), fitting, shown, light_theme());
          }};
}

}  // namespace truelap::views
