#include "core/analysis/work/submissions.h"

#include <map>
#include <numeric>

namespace truelap::work {

std::vector<OperationId> operations_by_call(const Trace& trace) {
  const std::vector<CallId>& calls = trace.operations.column<&Operation::call>();
  std::vector<std::uint32_t> next(std::size_t{trace.calls.size()} + 1);
  for (const CallId call : calls) {
    if (call != no_id) ++next[call + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<OperationId> order(next.back());
  for (OperationId id = 0; id < calls.size(); ++id) {
    if (calls[id] != no_id) order[next[calls[id]]++] = id;
  }
  return order;
}

void Submissions::Node::add(const Node& other) {
  extent = {std::min(extent.start, other.extent.start), std::max(extent.end, other.extent.end)};
  kernel_sum += other.kernel_sum;
  kernels += other.kernels;
  signature += other.signature;
}

inline Submissions::Node Submissions::node(std::size_t level, std::size_t index) const {
  if (level > 0) return levels_[level - 1][index];
  const Operation operation = (*this)[index];
  // Scrambled, so that the sums of different works' ids differ too.
  const std::uint64_t product = (operation.work + std::uint64_t{1}) * 0x9e3779b97f4a7c15;
  const auto signature = static_cast<std::uint32_t>((product ^ product >> 29) * 0xbf58476d1ce4e5b9 >> 32);
  if (!is_kernel(operation)) return {operation.interval(), 0ns, 0, signature};
  return {operation.interval(), operation.interval().length(), 1, signature};
}

Submissions::Submissions(const Trace& trace, std::vector<OperationId> in_order)
    : trace_(trace), order_(std::move(in_order)) {
  for (std::size_t count = order_.size(); count > 1U << fan_bits; count = levels_.back().size()) {
    std::vector<Node> parents(((count - 1) >> fan_bits) + 1);
    for (std::size_t index = 0; index < count; ++index) {
      parents[index >> fan_bits].add(node(levels_.size(), index));
    }
    levels_.push_back(std::move(parents));
  }
}

Positions Submissions::of_calls(CallId first, CallId end) const {
  const auto position = [this](CallId call) {
    const auto place = std::partition_point(
        order_.begin(), order_.end(), [&](OperationId id) { return trace_.operations[id].call < call; });
    return static_cast<std::uint32_t>(place - order_.begin());
  };
  return {position(first), position(std::max(first, end))};
}

inline Submissions::Node Submissions::sum_of(Positions range) const {
  constexpr std::uint32_t within_parent = (1U << fan_bits) - 1;
  Node sum;
  std::uint32_t first = range.first;
  std::uint32_t end = range.end;
  for (std::size_t level = 0; first < end; ++level, first >>= fan_bits, end >>= fan_bits) {
    const bool is_top = level == levels_.size();
    while (first < end && (is_top || (first & within_parent) != 0)) sum.add(node(level, first++));
    while (first < end && (end & within_parent) != 0) sum.add(node(level, --end));
  }
  return sum;
}

std::uint32_t Submissions::signature(Positions range) const {
  return sum_of(range).signature;
}

OwnWork Submissions::totals(Positions range) const {
  const Node sum = sum_of(range);
  return {.kernels = sum.kernels,
          .copies = range.end - range.first - sum.kernels,
          .kernel_sum = sum.kernel_sum,
          .extent = sum.extent};
}

Duration Submissions::kernel_time_after(Positions range, Time time) const {
  return range.first < range.end ? kernel_time_after(levels_.size(), 0, range, time) : 0ns;
}

Duration Submissions::kernel_time_after(std::size_t level, std::uint64_t parent, Positions range,
                                        Time time) const {
  const unsigned shift = level * fan_bits;
  const std::uint64_t end = std::min((parent + 1) << fan_bits, (std::uint64_t{range.end - 1} >> shift) + 1);
  Duration total{};
  for (auto index = std::max(parent << fan_bits, std::uint64_t{range.first} >> shift); index < end; ++index) {
    const Node each = node(level, index);
    if (each.kernels == 0 || each.extent.end <= time) continue;
    const bool is_whole =
        range.first <= index << shift && (index + 1) << shift <= range.end && each.extent.start >= time;
    total += is_whole     ? each.kernel_sum
             : level == 0 ? each.extent.end - time
                          : kernel_time_after(level - 1, index, range, time);
  }
  return total;
}

WorkId Submissions::longest_work(Positions range) const {
  constexpr std::uint32_t enough = 4096;  // Several rounds of any loop.
  std::map<WorkId, std::pair<bool, Duration>> totals;
  for (std::uint32_t at = range.end - std::min(range.end - range.first, enough); at < range.end; ++at) {
    auto& [kernel, total] = totals[(*this)[at].work];
    kernel = is_kernel((*this)[at]);
    total += (*this)[at].interval().length();
  }
  const auto longest = std::ranges::max_element(totals, {}, [](const auto& entry) { return entry.second; });
  return longest == totals.end() ? no_id : longest->first;
}

std::uint32_t Submissions::next_to_start(Positions range, Time time) const {
  std::uint32_t best = no_id;
  Time best_start = Time::max();
  find(
      range, [&](Interval extent) { return extent.end >= time && extent.start < best_start; },
      [&](std::uint32_t position) {
        if ((*this)[position].start < time) return;
        best = position;
        best_start = (*this)[position].start;
      });
  return best;
}

}  // namespace truelap::work
