#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace truelap::statistics {

/// What a quantile that lies between two values is.
enum class Between {
  nearest_rank,  ///< One of them: the median of an even number is the lower.
  interpolated,  ///< A double on the line between them. For durations.
};

/// Counted from zero, among at least one value.
constexpr std::size_t nearest_rank(std::size_t count, std::size_t percent) {
  return std::max<std::size_t>(1, (percent * count + 99) / 100) - 1;
}

/// Of at least one value. It reorders them. O(n).
template <Between Rule = Between::nearest_rank, class Value>
auto quantile(std::vector<Value>& values, std::size_t percent) {
  const auto select = [&values](std::size_t rank) {
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values.begin() + rank;
  };
  if constexpr (Rule == Between::nearest_rank) {
    return *select(nearest_rank(values.size(), percent));
  } else {
    const std::size_t place = percent * (values.size() - 1);
    const auto below = select(place / 100);
    const auto above = place % 100 == 0 ? below : std::min_element(below + 1, values.end());
    return std::lerp(1.0 * below->count(), 1.0 * above->count(), place % 100 / 100.0);
  }
}

template <class Value>
Value median_of(std::vector<Value> values) {
  return quantile(values, 50);
}

}  // namespace truelap::statistics
