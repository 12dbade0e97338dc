#pragma once

#include <QAbstractScrollArea>

#include <future>
#include "views/common/figure.h"
#include "views/common/session.h"
#include "views/timeline/timeline_painter.h"
#include "views/timeline/view_history.h"

namespace truelap::views {

/// The zoomable rows of the session's run. timeline_input.cpp holds its mouse and key handling.
class TimelineView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit TimelineView(Session& session);

  Interval view() const { return view_; }
  void set_view(Interval view, ViewHistory::Move move = ViewHistory::Move::jump);
  /// About the pointer if it is over the rows, else about the middle. Below one zooms in.
  void zoom(double factor);
  /// By a share of the view.
  void pan(double share);
  /// Shows the measured range, the selected item or the selected reading: the first of them that there is.
  void fit_selection();
  void fit_all();
  void go_through_history(bool forwards);
  void clear_marks();
  void set_hides_empty_rows(bool hides);
  void set_colours_by_kernel(bool colours);
  bool has_rows() const { return layout_.has_rows(); }

  /// Fades what does not match; empty text ends the search. Returns the number of matches.
  std::uint64_t search(const QString& text);
  void next_match(bool backwards);

  /// The frame as it would be drawn now. Valid until the session or the view changes.
  TimelineScene scene();
  /// Absent if the run has no timeline.
  /// Whether detail is being read for a later frame.
  bool is_filling_in() const { return filling_.valid() || filling_samples_.valid(); }
  std::optional<Figure> figure();
  const index::Lane* chosen_lane() const { return chosen_ ? &*chosen_ : nullptr; }

 Q_SIGNALS:
  void view_changed();
  /// By a drag, which is over.
  void range_chosen();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void scrollContentsBy(int across, int down) override;
  bool viewportEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Drag {
    QPointF from;
    Interval view;
    int scroll = 0;
    bool measures = false;
    bool moved = false;
    bool is_right = false;
  };

  void load_contents();
  void load_selection();
  void lay_out();
  void reveal(Interval interval);
  void scroll_to(const PlacedRow* row);
  void select(const std::optional<index::Item>& item);
  void load_item();
  void bring_into_view(const index::Item& item);
  void open_menu(const index::Item& item, QPoint where);
  void toggle(const PlacedRow& row);
  const ReadingDetail* detail_in_view();
  /// Reads it on another thread, and then paints again.
  void fill_in(index::LackingDetail lacking);
  void fill_in_samples();

  Session& session_;
  const index::Timeline* timeline_ = nullptr;
  RowLayout layout_;
  TimelinePainter painter_;
  ViewHistory history_;
  Interval view_{time_at(0), time_at(1)};
  bool user_moved_ = false;  ///< Before the verdicts came, which then leave the view alone.
  bool skip_reveal_ = false;

  ReadingDetail detail_;
  Interval detail_covers_;
  std::optional<index::Lane> chosen_;
  std::optional<index::Search> search_;
  bool hides_empty_rows_ = false;
  bool colours_by_kernel_ = false;
  OperationId linked_operation_ = no_id;
  std::optional<Interval> dragged_;  ///< Until the drag is over, and the session has it.
  std::optional<Drag> drag_;
  int focus_row_ = -1;
  std::future<void> filling_, filling_samples_;
};

}  // namespace truelap::views
