// The scales of a plot, so that every renderer draws the same ones.
#pragma once

#include "core/document/chart.h"

namespace truelap::document {

struct Tick {
  double value = 0;
  std::string label;
};

struct Scale {
  double low = 1;
  double high = 10;
  bool logarithmic = false;
  std::vector<Tick> ticks;

  /// From 0 at `low` to 1 at `high`.
  double fraction(double value) const;
  bool contains(double value) const { return low <= value && value <= high; }
};

/// With margins round the data.
Scale x_scale(const Plot& plot, int most_ticks);
/// With room above it for the labels of rules.
Scale y_scale(const Plot& plot, int most_ticks);

}  // namespace truelap::document
