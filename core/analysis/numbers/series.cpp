#include "core/analysis/numbers/series.h"

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/statistics/quantile.h"

namespace truelap::numbers {

std::string_view name_of(Statistic statistic) {
  constexpr std::array names{"reading", "sum", "mean", "median", "minimum"};
  return names[static_cast<std::size_t>(statistic)];
}

void Series::add_up() {
  totals.assign(1, 0);
  for (const Duration value : values) totals.push_back(totals.back() + static_cast<double>(ns(value)));
}

Formula Formula::divided_by(std::uint64_t count) const {
  return {series, statistic, first, end, count, nanoseconds / count, slack / count};
}

Formula formula_of(std::span<const Series> all, std::uint32_t series, Statistic statistic, std::size_t first,
                   std::size_t end) {
  const std::span<const Duration> values = std::span(all[series].values).subspan(first, end - first);
  const auto count = static_cast<double>(values.size());
  double value = 0;
  double slack = ns(all[series].slack);
  // Programs often keep a figure in a float, whose error grows as it is added up.
  double float_error = 2e-7;
  if (statistic == Statistic::minimum || statistic == Statistic::reading) {
    value = ns(*std::min_element(values.begin(), values.end()));
  } else if (statistic == Statistic::median) {
    std::vector<Duration> sorted(values.begin(), values.end());
    // Of an even number, programs take the lower middle value, the upper or their mean.
    value = statistics::quantile<statistics::Between::interpolated>(sorted, 50);
    slack += value - ns(statistics::quantile(sorted, 50));
  } else {
    const std::vector<double>& totals = all[series].totals;
    value = totals.empty()
                ? std::accumulate(values.begin(), values.end(), std::chrono::duration<double, std::nano>{})
                      .count()
                : totals[end] - totals[first];
    float_error *= std::sqrt(count);
    slack *= std::sqrt(count);
    if (statistic == Statistic::mean) {
      value /= count;
      slack /= count;
    }
  }
  return {series, statistic, static_cast<std::uint32_t>(first),    static_cast<std::uint32_t>(end),
          1,      value,     slack + std::abs(value) * float_error};
}

std::pair<double, double> printed_range(const OutputNumber& number, Duration unit) {
  return {(number.value - number.step / 2) * ns(unit),
          (number.value + (number.is_integer ? number.step : number.step / 2)) * ns(unit)};
}

bool prints_as(const Formula& formula, const OutputNumber& number, Duration unit) {
  const auto [low, high] = printed_range(number, unit);
  return low <= formula.nanoseconds + formula.slack && formula.nanoseconds - formula.slack <= high;
}

std::vector<std::uint64_t> loop_counts(const work::Submissions& submissions, work::Positions range) {
  constexpr std::uint32_t most_to_count = 200'000;  // Keeps a span round the whole run cheap.
  std::set<std::uint64_t> counts{submissions.totals(range).kernels};
  if (range.end - range.first <= most_to_count) {
    std::map<WorkId, std::uint64_t> by_work;
    for (std::uint32_t position = range.first; position < range.end; ++position)
      ++by_work[submissions[position].work];
    std::uint64_t common = 0;
    std::map<std::uint64_t, int> votes;
    for (const auto& [work, count] : by_work) {
      if (count == 1) continue;  // Outside the loop.
      common = std::gcd(common, count);
      ++votes[count];
    }
    counts.insert(common);
    if (!votes.empty()) {
      counts.insert(std::max_element(votes.begin(), votes.end(), [](auto& a, auto& b) {
                      return a.second < b.second;
                    })->first);
    }
  }
  return {counts.upper_bound(1), counts.end()};
}

}  // namespace truelap::numbers
