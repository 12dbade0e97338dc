#include <QApplication>
#include <QKeyEvent>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>

#include "views/timeline/item_text.h"
#include "views/timeline/timeline_view.h"

namespace truelap::views {
namespace {

constexpr double wheel_notch = 120;

}  // namespace

bool TimelineView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip || timeline_ == nullptr)
    return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), tooltip_at(scene(), help->pos()), viewport(),
                     QRect(help->pos() - QPoint(3, 3), QSize(7, 7)));
  return true;
}

void TimelineView::toggle(const PlacedRow& row) {
  const index::TimelineRow* toggled = row.row;
  layout_.toggle(*toggled);
  lay_out();
  const std::vector<PlacedRow>& rows = layout_.placed();
  const auto moved =
      std::find_if(rows.begin(), rows.end(), [&](const PlacedRow& other) { return other.row == toggled; });
  focus_row_ = focus_row_ < 0 || moved == rows.end() ? -1 : static_cast<int>(moved - rows.begin());
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  if (timeline_ == nullptr) return;
  if (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton) {
    go_through_history(event->button() == Qt::ForwardButton);
    return;
  }
  const QPointF point = event->position();
  if (point.x() < TimelineScene::titles_width) {
    if (const PlacedRow* row = scene().row_at(event->pos().y())) toggle(*row);
    return;
  }
  const bool measures = event->modifiers().testFlag(Qt::ShiftModifier) ||
                        event->button() == Qt::RightButton || point.y() < TimelineScene::ruler_height;
  drag_ =
      Drag{point, view_, verticalScrollBar()->value(), measures, false, event->button() == Qt::RightButton};
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return;
  Drag& drag = *drag_;
  const QPointF moved = event->position() - drag.from;
  if (!drag.moved && moved.manhattanLength() < 4) return;
  drag.moved = true;
  const TimelineScene shown = scene();
  if (drag.measures) {
    const Time from = shown.time_of(drag.from.x());
    const Time to = shown.time_of(event->position().x());
    dragged_ = Interval{std::min(from, to), std::max(from, to)};
    viewport()->update();
    return;
  }
  viewport()->setCursor(Qt::ClosedHandCursor);
  const Duration shift = index::Viewport{drag.view, shown.plot_width()}.duration_of(moved.x());
  set_view({drag.view.start - shift, drag.view.end - shift}, ViewHistory::Move::gesture);
  verticalScrollBar()->setValue(drag.scroll - qRound(moved.y()));
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  viewport()->unsetCursor();
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  if (dragged_) {
    session_.select_range(std::exchange(dragged_, std::nullopt));
    if (session_.range()) Q_EMIT range_chosen();
  }
  if (!drag || drag->moved) return;
  const std::optional<index::Item> item = scene().item_at(event->position());
  if (!item) session_.select_range({});
  select(item);
  if (item && drag->is_right) open_menu(*item, event->globalPosition().toPoint());
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (timeline_ == nullptr || event->position().x() < TimelineScene::titles_width) return;
  const std::optional<index::Item> item = scene().item_at(event->position());
  if (item && !index::is_reading(item->mark)) set_view(index::padded(item->interval, 0.12));
  if (item && index::is_reading(item->mark)) reveal(reach_with_partner(*session_.analysis(), item->id));
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  if (timeline_ == nullptr) return;
  const QPoint turn = event->angleDelta();
  if (event->modifiers().testFlag(Qt::ControlModifier)) {
    const Time anchor = scene().time_of(std::max<double>(event->position().x(), TimelineScene::titles_width));
    set_view(index::zoomed(view_, anchor, std::pow(0.75, turn.y() / wheel_notch)),
             ViewHistory::Move::gesture);
  } else if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(turn.x()) > std::abs(turn.y())) {
    pan(-0.1 * (turn.x() + turn.y()) / wheel_notch);
  } else {
    QAbstractScrollArea::wheelEvent(event);
  }
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  const std::vector<PlacedRow>& rows = layout_.placed();
  if (rows.empty()) return;
  switch (event->key()) {
    case Qt::Key_Up:
    case Qt::Key_Down:
      focus_row_ = std::clamp(focus_row_ + (event->key() == Qt::Key_Up ? -1 : 1), 0,
                              static_cast<int>(rows.size()) - 1);
      scroll_to(&rows[focus_row_]);
      viewport()->update();
      break;
    case Qt::Key_Left: pan(-0.1); break;
    case Qt::Key_Right: pan(0.1); break;
    case Qt::Key_Space:
      if (focus_row_ >= 0) toggle(rows[focus_row_]);
      break;
    case Qt::Key_Return:
    case Qt::Key_Enter: {
      if (focus_row_ < 0 || rows[focus_row_].row->stack == nullptr) break;
      const Duration half = view_.length() / 2;
      const std::optional<index::Item> item =
          rows[focus_row_].row->stack->tracks().front().nearest(view_.start + half, half);
      select(item);
      if (!item) break;
      const TimelineScene shown = scene();
      const QPoint below = shown.box_of(*item).value_or(QRectF()).bottomLeft().toPoint();
      QToolTip::showText(viewport()->mapToGlobal(below), tooltip_of(shown, *item), viewport());
      break;
    }
    default: QAbstractScrollArea::keyPressEvent(event);
  }
}

}  // namespace truelap::views
