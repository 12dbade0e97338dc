#pragma once

// How the rows of a column might follow from a series.

#include <map>

#include "core/analysis/numbers/series.h"

namespace truelap::numbers {

struct Layout {
  Statistic statistic = Statistic::reading;
  std::size_t first_row = 0;    ///< Earlier rows come from elsewhere.
  std::size_t first_value = 0;  ///< Earlier values are warm-up.
  std::size_t stride = 1;       ///< From one row's first value to the next's.
  std::size_t left_out = 0;     ///< Of each stride, as its own warm-up.
  std::size_t first_end = 0;    ///< If each row is of all values so far: how many the first has.
  Formula opening;              ///< That of the first row.

  Formula at(std::span<const Series> all, std::size_t row) const;
};

/// For a column of at least two rows, the simplest of each series first.
std::vector<Layout> layouts_of(std::span<const Series> all, std::size_t rows);

/// Indexes of the numbers at one place of a line that is printed again and again.
using Column = std::vector<std::uint32_t>;

/// Lines that are the same make columns first, then those that differ in a name: "naive took 3 ms", "tiled: 2
/// ms".
constexpr std::array<int, 3> words_that_count{INT32_MAX, 1, 0};

/// Those of two rows or more among the numbers that are not `taken`. Lines are alike if they are from `words`
/// words before their first number on.
std::vector<Column> columns_of(const OutputNumbers& output, const std::vector<OutputNumber>& numbers,
                               const std::vector<bool>& taken, int words);

}  // namespace truelap::numbers
