#include "core/analysis/work/submissions.h"

#include <map>
#include <numeric>
#include "core/model/parallel.h"

namespace truelap::work {

std::shared_ptr<const ByCall> operations_by_call(const Trace& trace) {
  // They are dealt out to stretches of calls and then counted into place, so only one stretch is ever
  // unpacked.
  constexpr std::size_t stretch = 1 << 16;
  std::vector<ByCall> dealt(trace.calls.size() / stretch + 1);
  trace.operations.scan<&Operation::call>([&](OperationId id, const Operation& operation) {
    if (operation.call != no_id) dealt[operation.call / stretch].push_back(id, operation.call);
  });
  ByCall all;
  std::vector<std::uint32_t> next;
  std::vector<std::pair<OperationId, CallId>> sorted;
  for (ByCall& some : dealt) {
    next.assign(std::min<std::size_t>(stretch, trace.calls.size()) + 1, 0);
    IdList::Reader operations(some.operations), calls(some.calls);
    for (std::uint32_t at = 0; at < some.size(); ++at) ++next[calls[at] % stretch + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    sorted.resize(some.size());
    for (std::uint32_t at = 0; at < some.size(); ++at)
      sorted[next[calls[at] % stretch]++] = {operations[at], calls[at]};
    for (const auto& [operation, call] : sorted) all.push_back(operation, call);
    some = {};
  }
  if (trace.operations.is_paged()) return_free_memory();
  return std::make_shared<const ByCall>(std::move(all));
}

void Submissions::Node::add(const Node& other) {
  extent = {std::min(extent.start, other.extent.start), std::max(extent.end, other.extent.end)};
  kernel_sum += other.kernel_sum;
  kernels += other.kernels;
  signature += other.signature;
}

inline Submissions::Node Submissions::node_of(const Operation& operation) const {
  // Scrambled, so that the sums of different works' ids differ too.
  const std::uint64_t product = (operation.work + std::uint64_t{1}) * 0x9e3779b97f4a7c15;
  const auto signature = static_cast<std::uint32_t>((product ^ product >> 29) * 0xbf58476d1ce4e5b9 >> 32);
  if (!is_kernel(operation)) return {operation.interval(), 0ns, 0, signature};
  return {operation.interval(), operation.interval().length(), 1, signature};
}

inline Submissions::Node Submissions::node(std::size_t level, std::size_t index) const {
  return level > 0 ? levels_[level - 1][index] : node_of((*this)[index]);
}

void Submissions::grow_tree() const {
  const std::lock_guard lock(growing_);
  if (has_tree_) return;
  constexpr std::size_t batch = 1 << 18, at_once = 16;
  const std::size_t batches = (std::size_t{size()} + batch - 1) / batch;
  std::vector<std::vector<char>> streams(std::min(batches, at_once),
                                         std::vector<char>(trace_.streams.size()));
  BulkList<Node> parents;
  for (std::size_t done = 0; done < batches; done += at_once) {
    const std::size_t first = done * batch, end = std::min<std::size_t>(first + at_once * batch, size());
    std::vector<Node> some((end - first + (1U << fan_bits) - 1) >> fan_bits);
    in_parallel(std::min(at_once, batches - done), {}, [&](std::size_t task, const Progress&) {
      const std::size_t from = first + task * batch;
      for_each({static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(std::min(from + batch, end))},
               [&](std::uint32_t at, const Operation& operation) {
                 some[(at - first) >> fan_bits].add(node_of(operation));
                 if (char& is_used = streams[task][operation.stream]; is_used == 0) is_used = 1;
               });
    });
    for (const Node& parent : some) parents.push_back(parent);
  }
  devices_.resize(trace_.devices.size());
  for (const std::vector<char>& used : streams) {
    for (StreamId id = 0; id < used.size(); ++id) {
      if (used[id] != 0) devices_[trace_.streams[id].device] = true;
    }
  }
  while (parents.size() > 1) {
    const BulkList<Node>& level = levels_.emplace_back(std::exchange(parents, {}));
    Node parent;
    for (std::size_t index = 0; index < level.size(); ++index) {
      parent.add(level[index]);
      if ((index + 1) % (1U << fan_bits) == 0 || index + 1 == level.size())
        parents.push_back(std::exchange(parent, {}));
    }
  }
  has_tree_ = true;
}

Positions Submissions::of_calls(CallId first, CallId end) const {
  return {order_->calls.place_of(first), order_->calls.place_of(std::max(first, end))};
}

inline Submissions::Node Submissions::sum_of(Positions range) const {
  constexpr std::uint32_t within_parent = (1U << fan_bits) - 1;
  constexpr std::uint32_t parts_worth_a_tree = 16;
  Node sum;
  if (!has_tree_ &&
      (summed_without_tree_ += range.end - std::min(range.first, range.end)) < size() / parts_worth_a_tree) {
    for (std::uint32_t at = range.first; at < range.end; ++at) sum.add(node(0, at));
    return sum;
  }
  need_tree();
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
  need_tree();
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
