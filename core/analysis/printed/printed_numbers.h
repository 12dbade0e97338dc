#pragma once

#include "core/analysis/ledgers/ledgers.h"
#include "core/analysis/numbers/series.h"

namespace truelap::printed {

/// A number in the program's output, traced to the readings behind it.
struct PrintedNumber {
  std::size_t offset = 0;  ///< In bytes, into the output.
  std::size_t length = 0;
  std::string text;   ///< With its unit if it has one: "9.021 msec".
  std::string label;  ///< Its line with the numbers blanked, which names it across runs.
  Duration value{};   ///< The time that it stands for.
  spans::StopwatchId stopwatch = 0;
  numbers::Statistic statistic = numbers::Statistic::reading;
  std::uint32_t first = 0;  ///< It is of the stopwatch's readings in [first, end).
  std::uint32_t end = 0;
  spans::ReadingId reading = no_id;  ///< For Statistic::reading.
  std::uint64_t divisor = 1;         ///< A launch or loop count.
  bool is_per_launch = false;
  Duration unit{};  ///< The unit that it is really in.
  std::optional<Duration> stated_unit;
  /// 1 or -1 if it is in the unit that it states, but for 1,000 times as much or a thousandth, as its line
  /// says.
  int thousands = 0;
};

/// For each stopwatch, the readings that the program got. A library's has none.
std::vector<numbers::Series> series_of(const ledgers::Ledgers& ledgers);

/// The numbers of the output that one stopwatch explains, and no other, in order.
std::vector<PrintedNumber> trace_numbers(const ledgers::Ledgers& ledgers,
                                         const numbers::OutputNumbers& output);

}  // namespace truelap::printed
