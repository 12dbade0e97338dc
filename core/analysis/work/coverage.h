#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/model/time.h"

namespace truelap::work {

/// A union of intervals that can say, in O(log n), how much of any other interval it covers.
class Coverage {
 public:
  /// Add in order of start.
  void add(Interval interval) {
    if (interval.empty()) return;
    if (!parts_.empty() && interval.start <= parts_.back().end) {
      parts_.back().end = std::max(parts_.back().end, interval.end);
      return;
    }
    before_.push_back(length());
    parts_.push_back(interval);
  }

  /// Becomes the union of `intervals`, which it sorts.
  void assign(std::vector<Interval>& intervals) {
    const auto sooner = [](Interval a, Interval b) { return a.start < b.start; };
    if (!std::is_sorted(intervals.begin(), intervals.end(), sooner))
      std::stable_sort(intervals.begin(), intervals.end(), sooner);  // Faster, on a few lists in order.
    parts_.clear();
    before_.clear();
    parts_.reserve(intervals.size());
    before_.reserve(intervals.size());
    for (const Interval interval : intervals) add(interval);
  }

  bool empty() const { return parts_.empty(); }
  Duration length() const { return parts_.empty() ? 0ns : before_.back() + parts_.back().length(); }
  const std::vector<Interval>& parts() const { return parts_; }

  /// The parts that overlap `interval`, whole.
  std::span<const Interval> touching(Interval interval) const {
    const auto first = std::partition_point(parts_.begin(), parts_.end(),
                                            [&](Interval part) { return part.end <= interval.start; });
    if (first == parts_.end() || first->start >= interval.end) return {};
    if (first + 1 == parts_.end() || first[1].start >= interval.end) return {first, first + 1};
    return {first, std::partition_point(first, parts_.end(),
                                        [&](Interval part) { return part.start < interval.end; })};
  }

  Duration within(Interval interval) const {
    const std::span<const Interval> some = touching(interval);
    if (some.empty()) return 0ns;
    const Duration last = some.back().clipped(interval).length();
    if (some.size() == 1) return last;
    const std::size_t first = some.data() - parts_.data();
    return some.front().clipped(interval).length() + before_[first + some.size() - 1] - before_[first + 1] +
           last;
  }

 private:
  std::vector<Interval> parts_;
  std::vector<Duration> before_;  ///< The length of all earlier parts.
};

/// The union of intervals in any order.
inline Coverage coverage_of(std::vector<Interval> intervals) {
  Coverage coverage;
  coverage.assign(intervals);
  return coverage;
}

}  // namespace truelap::work
