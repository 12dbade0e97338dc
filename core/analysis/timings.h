#pragma once

#include <optional>
#include <vector>

#include "core/analysis/analysis.h"

namespace truelap::analysis {

enum class Timing : std::uint8_t { kernel, event, host, range };

Timing timing_of(StopwatchKind kind);

/// One of the timings of a stopwatch's work, for each of its readings that has it.
struct TimingSeries {
  Timing timing = Timing::kernel;
  std::vector<std::uint32_t> places;  ///< In `Stopwatch::readings`.
  std::vector<Duration> values;
};

/// Whether the values are positive and span so much that a linear axis would crush the small ones.
bool needs_log_axis(const std::vector<TimingSeries>& timings);

/// The middle of each distinct cluster of at least one value; none if there is only one cluster.
std::vector<Duration> modes_of(std::vector<Duration> values);

/// The busy time of a reading's own work; absent if the capture lacks it.
std::optional<Duration> own_busy(const Reading& reading);

/// The own work's busy time, the stopwatch's readings and its partner's; those that are empty are left out.
/// With `differences`, each reading minus that busy time. Failed readings have no value and are left out.
std::vector<TimingSeries> timings_of(const Analysis& analysis, StopwatchId stopwatch,
                                     bool differences = false);

/// The readings with a value in [low, high] in any of the series, in the stopwatch's order.
std::vector<ReadingId> readings_between(const Stopwatch& stopwatch, const std::vector<TimingSeries>& series,
                                        double low, double high);

/// Bins of equal width, or of equal ratio, that all of the series share. In nanoseconds.
class Bins {
 public:
  /// Logarithmic bins start at one nanosecond; smaller values count in the first.
  Bins(Duration lowest, Duration highest, int most, bool logarithmic);

  int size() const { return size_; }
  double edge(int index) const;
  /// The nearest bin, for a value outside them all.
  int index_of(double value) const;
  std::vector<double> counts(const std::vector<Duration>& values) const;

 private:
  bool logarithmic_;
  double origin_ = 0;
  double step_ = 1;
  int size_ = 1;
};

}  // namespace truelap::analysis
