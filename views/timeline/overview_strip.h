#pragma once

#include <QPixmap>

#include "views/timeline/timeline_view.h"

namespace truelap::views {

/// The whole run in one line: how busy the GPU was, where the stopwatch's readings are, and what is in view.
/// A click moves the view there and a drag chooses it.
class OverviewStrip : public QWidget {
 public:
  OverviewStrip(Session& session, TimelineView& timeline);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  index::Viewport whole_run() const;
  Time time_of(const QMouseEvent& event) const;
  void paint_background();

  Session& session_;
  TimelineView& timeline_;
  std::optional<index::Lane> readings_;
  QPixmap background_;  ///< Null when stale. It does not change as the view moves.
  std::optional<Time> pressed_;
  bool dragged_ = false;
};

}  // namespace truelap::views
