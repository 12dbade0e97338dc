#pragma once

#include <QListWidget>

#include "views/common/session.h"

namespace truelap::views {

/// The run's stopwatches, worst first, each with its verdict and what it read.
class StopwatchList : public QListWidget {
 public:
  static constexpr int row_height = 48;

  explicit StopwatchList(Session& session);

  QSize sizeHint() const override;

 private:
  void load();
  void follow();

  Session& session_;
};

}  // namespace truelap::views
