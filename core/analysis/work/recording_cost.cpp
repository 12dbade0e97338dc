#include "core/analysis/work/recording_cost.h"

namespace truelap::work {
namespace {

// CUPTI's own work cannot be timed from inside a run. It takes from 1 to 4 µs a launch, by the processor and
// by how much of it the program has pushed out of the caches, and the recorder's work on a launch varies
// alike. These are multiples of that; docs/performance.md has the measurement.
constexpr double for_tracing = 5.5, for_callbacks = 1;
/// The recorder is slower than the first only on deep stacks, and as its pages are first touched.
constexpr double slowest_yardstick_ns = 750, usual_yardstick_ns = 200;

/// A GPU leaves this between two operations, however soon they come.
constexpr Duration least_gap = 1500ns;
/// An operation that starts this long after its call was waiting for something else.
constexpr Duration longest_latency = 30us;
/// A longer one blocked the host.
constexpr Duration longest_call = 100us;
/// About as many as a launch queue holds.
constexpr std::uint32_t run_up = 1024;
constexpr std::uint32_t block_size = 8 * run_up;
/// Between two operations. Further ones are mostly other threads'.
constexpr std::uint32_t most_calls_between = 64;

struct Mean {
  double sum = 0, count = 0;

  void add(Duration value, std::uint32_t times) {
    sum += static_cast<double>(ns(value)) * times;
    count += times;
  }
  double value() const { return count > 0 ? sum / count : 0; }
};

}  // namespace

RecordingCost::RecordingCost(const Trace& trace) {
  if (trace.call_costs.empty()) return;
  std::vector<Mean> recorder(trace.apis.size());
  Mean on_launch;
  for (const CallCost& cost : trace.call_costs) {
    recorder[cost.api].add(cost.before + cost.after, cost.calls);
    if (submits(trace.apis[cost.api].kind)) on_launch.add(cost.before + cost.after, cost.calls);
  }
  const double yardstick =
      on_launch.count > 0 ? std::min(on_launch.value(), slowest_yardstick_ns) : usual_yardstick_ns;
  for (std::size_t api = 0; api < recorder.size(); ++api) {
    const double cupti = for_callbacks + (submits(trace.apis[api].kind) ? for_tracing : 0);
    by_api_.emplace_back(static_cast<std::int64_t>(recorder[api].value() + cupti * yardstick));
  }
}

Interval RecordingDelays::before(const Submissions& work, std::span<const ThreadId> threads,
                                 std::uint32_t position, Interval gap) {
  if (!cost_.is_known()) return {};
  const Time end = gap.end - least_gap;
  if (end <= gap.start) return {};
  const std::uint32_t number = position / block_size;
  Block& block = cached_[(number + work.size()) % cached_.size()];
  if (block.work != &work || block.first != number * block_size) {
    block.work = &work;
    block.first = number * block_size;
    fill(block, threads);
  }
  return {end - block.delays[position - block.first], end};
}

void RecordingDelays::fill(Block& block, std::span<const ThreadId> threads) const {
  const Submissions& work = *block.work;
  block.delays.clear();
  Duration lead{};
  CallId next_call = 0;
  Time busy_until = earliest_time;
  std::vector<char> is_ours(trace_.threads.size());
  for (const ThreadId thread : threads) is_ours[thread] = 1;
  Calls::Reader<&Call::thread, &Call::api> calls(trace_.calls);
  Calls::Reader<&Call::start, &Call::end> times(trace_.calls);
  const std::uint32_t end = block.first + std::min(block_size, work.size() - block.first);
  work.for_each(
      {block.first - std::min(block.first, run_up), end}, [&](std::uint32_t at, const Operation& operation) {
        for (CallId id = std::max(next_call, operation.call - std::min(operation.call, most_calls_between));
             id <= operation.call; ++id) {
          const Call call = calls[id];
          if (is_ours[call.thread] == 0) continue;
          const ApiKind kind = trace_.apis[call.api].kind;
          // A reading does not hold what came before its start.
          lead = waits(kind) || kind == ApiKind::free || kind == ApiKind::event_record
                     ? 0ns
                     : lead + cost_.of(call.api);
        }
        next_call = operation.call + 1;
        const Interval call = times[operation.call].interval();
        const bool was_awaited = operation.start - call.end <= longest_latency;
        const Duration delay =
            was_awaited ? std::clamp(operation.start - least_gap - busy_until, 0ns, lead) : 0ns;
        // A blocking copy is a wait, and so is a launch into a full queue.
        lead = call.length() > longest_call ? 0ns : lead - delay;
        busy_until = std::max(busy_until, operation.end);
        if (at >= block.first) block.delays.push_back(delay);
      });
}

}  // namespace truelap::work
