#pragma once

#include <span>
#include <vector>

#include "core/analysis/numbers/output_numbers.h"
#include "core/analysis/work/submissions.h"

namespace truelap::numbers {

enum class Statistic : std::uint8_t { reading, sum, mean, median, minimum };
std::string_view name_of(Statistic statistic);

/// The readings of a stopwatch, or of a pair of clock reads that might be one.
struct Series {
  std::vector<Duration> values;
  std::vector<std::uint32_t> launches;  ///< For each value; empty if not known.
  std::vector<std::uint64_t> divisors;  ///< Launch and loop counts above 1.
  Duration slack{1};                    ///< How far the program's own arithmetic may move one value.
  std::vector<double> totals;           ///< Of the first 0, 1, 2 and so on, if they have been added up.

  /// Makes each sum and mean O(1), which running ones need.
  void add_up();
};

/// A figure that a program might work out from a Series.
struct Formula {
  std::uint32_t series = 0;
  Statistic statistic = Statistic::reading;
  std::uint32_t first = 0;  ///< It is of the values in [first, end).
  std::uint32_t end = 0;
  std::uint64_t divisor = 1;
  double nanoseconds = 0;
  double slack = 0;

  Formula divided_by(std::uint64_t count) const;
};

Formula formula_of(std::span<const Series> all, std::uint32_t series, Statistic statistic, std::size_t first,
                   std::size_t end);

/// The nanoseconds that would print as `number` in `unit`. An integer may have been rounded or cut.
std::pair<double, double> printed_range(const OutputNumber& number, Duration unit);
bool prints_as(const Formula& formula, const OutputNumber& number, Duration unit);

/// What the loop round these operations may have counted to: their kernels, and how often each kernel ran.
std::vector<std::uint64_t> loop_counts(const work::Submissions& submissions, work::Positions range);

/// A double holds the time since 1970 to 238 ns.
constexpr Duration slack_of(ClockKind kind) {
  return kind == ClockKind::settable ? 250ns : 1ns;
}

}  // namespace truelap::numbers
