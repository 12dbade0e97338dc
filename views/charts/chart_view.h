#pragma once

#include <QWidget>
#include <functional>

#include "core/document/chart.h"
#include "views/common/figure.h"

class QCustomPlot;

namespace truelap::views {

/// Shows a Plot. Its source file is the only one that includes QCustomPlot, which is slow to compile.
class ChartView : public QWidget {
 public:
  explicit ChartView(const QString& name);

  void set_chart(document::Plot chart);
  const document::Plot& chart() const { return chart_; }
  /// Marks one x, such as the selected reading's.
  void set_cursor(std::optional<double> x);
  void clear_band();
  /// Lets the user drag over a range of x. A click gives a range with no length.
  void on_range(std::function<void(double low, double high)> callback) { on_range_ = std::move(callback); }

  Figure figure() const;
  /// Where `x` lies in this widget.
  double pixel_of(double x) const;

  /// Below one zooms in, about an x.
  void zoom(double factor, double anchor);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void redraw();
  void redraw_marks();

  QCustomPlot* plot_;
  document::Plot chart_;
  std::optional<double> cursor_;
  std::optional<std::pair<double, double>> band_;
  std::optional<int> pressed_at_;
  std::function<void(double, double)> on_range_;
};

}  // namespace truelap::views
