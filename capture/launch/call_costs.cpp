#include "capture/launch/call_costs.h"

#include <bit>
#include <numeric>

namespace truelap::launch {

void CallCosts::Spread::add(std::uint32_t value) {
  ++counts[std::bit_width(value)];
  sums[std::bit_width(value)] += value;
}

/// Of the values up to four to eight times the median.
Duration CallCosts::Spread::usual_mean() const {
  const std::uint64_t all = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  std::uint64_t count = 0, sum = 0;
  for (std::size_t power = 0, past_median = 0; power < counts.size() && past_median < 3; ++power) {
    count += counts[power];
    sum += sums[power];
    past_median += 2 * count >= all;
  }
  return std::min<Duration>(Duration(sum / count), CallCost::most);
}

void CallCosts::add(ApiId api, const records::Cost& cost) {
  Timed& timed = timed_[api];
  ++timed.calls;
  timed.before.add(cost.before);
  timed.after.add(cost.after);
}

void CallCosts::finish(Trace& draft) && {
  for (const auto& [api, timed] : timed_) {
    draft.call_costs.push_back(
        {api, static_cast<std::uint32_t>(timed.calls), timed.before.usual_mean(), timed.after.usual_mean()});
  }
}

}  // namespace truelap::launch
