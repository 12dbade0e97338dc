#pragma once

#include <QWidget>

#include "views/common/figure.h"

namespace truelap::views {

/// Stacked bars of time on one scale.
class BarChart : public QWidget {
 public:
  explicit BarChart(const QString& name);

  void set_bars(document::Bars chart);
  const std::vector<document::Bar>& bars() const { return chart_.bars; }
  Figure figure() const;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  document::Bars chart_;
};

}  // namespace truelap::views
