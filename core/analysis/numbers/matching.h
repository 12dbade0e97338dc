#pragma once

#include <span>
#include <vector>

#include "core/analysis/numbers/series.h"

namespace truelap::numbers {

struct Match {
  std::uint32_t number = 0;  ///< In `OutputNumbers::numbers`.
  Formula formula;
  Duration unit{};
  bool is_ambiguous = false;  ///< Another series explains the number as well.
};

/// Finds the numbers that were worked out from these series, to the digits printed. A match is kept only if
/// it is unlikely to be chance, given how many digits agree and how many formulas and numbers were tried. In
/// order of number; an ambiguous number has a match for each series.
std::vector<Match> match_numbers(const OutputNumbers& output, std::span<const Series> series);

/// The numbers at one place of a line that is printed again and again, matched as a whole.
std::vector<Match> match_columns(const OutputNumbers& output, std::span<const Series> series);

/// A formula with more slack than this says too little about a time of that size to be worth matching.
constexpr double most_slack(double nanoseconds) {
  constexpr double relative = 2e-3;  // The third digit.
  constexpr double absolute = 500;   // Two steps of a double that holds the time since 1970.
  return nanoseconds * relative + absolute;
}

constexpr std::array<Duration, 4> time_units{1ms, 1s, 1us, 1ns};

/// Times are taken to be spread evenly, on a log scale, over a hundredfold range. This is its logarithm.
constexpr double spread_of_times = 4.6;

}  // namespace truelap::numbers
