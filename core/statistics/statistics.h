#pragma once

// Estimates from independent values, such as one from each run: the readings within a run share its
// conditions.

#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/time.h"

namespace truelap::statistics {

/// A value with its confidence interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;

  bool excludes_zero() const { return low > 0 || high < 0; }
};

/// Rounds, and saturates far inside the range of Duration so that differences cannot overflow.
Duration nearest_duration(double nanoseconds);

double mean_of(const std::vector<double>& values);
/// The sample standard deviation; zero for one value.
double deviation_of(const std::vector<double>& values);
/// The standard deviation of a normal distribution with the same quartiles as `values`.
Duration robust_deviation(std::vector<Duration> values);

/// Welch's interval for mean(b) - mean(a), missing the truth with probability `risk`. A side with one value
/// borrows the other's variance; absent if both have one.
std::optional<Estimate> difference_of_means(const std::vector<double>& a, const std::vector<double>& b,
                                            double risk);

struct LineFit {
  Estimate intercept;
  Estimate slope;
  bool has_interval = false;  ///< Two points always lie on their line.
};

/// Least squares with 95% intervals; absent without two different x.
std::optional<LineFit> fit_line(const std::vector<double>& x, const std::vector<double>& y);

/// Cuts positive values into two to four groups with wide, empty gaps between them, lowest first, as indexes.
/// Empty if the values may well come from one distribution. A lone far value is in no group.
std::vector<std::vector<std::uint32_t>> find_modes(const std::vector<double>& values, double least_gap);

}  // namespace truelap::statistics
