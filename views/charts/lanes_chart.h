#pragma once

#include <QWidget>

#include "core/document/chart.h"
#include "views/common/figure.h"

namespace truelap::views {

/// A short piece of timeline, with its legend.
class LanesChart : public QWidget {
 public:
  explicit LanesChart(const QString& name);

  void set_lanes(document::Lanes chart);
  const document::Lanes& lanes() const { return chart_; }

  Figure figure() const;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  document::Lanes chart_;
};

}  // namespace truelap::views
