#pragma once

#include <QWidget>

#include "core/document/chart.h"
#include "views/common/figure.h"

namespace truelap::views {

/// A flame graph that hangs from its root. A click zooms to a box, and one on the root back out.
class FlameChart : public QWidget {
 public:
  static constexpr int level_height = 22;

  explicit FlameChart(const QString& name);

  void set_flame(document::Flame flame);
  const document::Flame& flame() const { return flame_; }
  /// For a double click.
  void on_box(std::function<void(const document::Flame::Box&)> callback) { on_box_ = std::move(callback); }
  Figure figure() const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  const document::Flame::Box* box_at(QPointF point) const;

  document::Flame flame_;
  Interval shown_;
  std::optional<document::Flame::Box> clicked_;
  std::function<void(const document::Flame::Box&)> on_box_;
};

}  // namespace truelap::views
