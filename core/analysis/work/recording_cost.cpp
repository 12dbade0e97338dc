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
constexpr std::uint32_t most_calls_back = 1024;

struct Mean {
  double sum = 0, count = 0;

  void add(Duration value, std::uint32_t times) {
    sum += static_cast<double>(ns(value)) * times;
    count += times;
  }
  double value() const { return count > 0 ? sum / count : 0; }
};

}  // namespace

RecordingCost::RecordingCost(const Trace& trace) : trace_(trace) {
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

Interval RecordingCost::delay_of(const Submissions& work, std::uint32_t position,
                                 std::span<const ThreadId> threads, Time wanted_from) const {
  Operation operation = work[position];
  const Time end = operation.start - least_gap;
  if (end <= wanted_from || operation.start - trace_.calls[operation.call].end > longest_latency) return {};
  const CallId furthest = operation.call - std::min(operation.call, most_calls_back);
  Duration lead{}, running{}, own{};
  for (bool is_own_gap = true; end - lead > wanted_from; is_own_gap = false) {
    const std::optional<Operation> before = position > 0 ? std::optional(work[--position]) : std::nullopt;
    // Once the host has waited, or has started a timer, what came earlier does not matter.
    bool is_fresh = !before || before->call < furthest;
    for (CallId id = operation.call + 1; id-- > std::max(furthest, before ? before->call + 1 : 0);) {
      const Call call = trace_.calls[id];
      if (std::ranges::find(threads, call.thread) == threads.end()) continue;
      const ApiKind kind = trace_.apis[call.api].kind;
      if (waits(kind) || kind == ApiKind::event_record) {
        is_fresh = true;
        break;
      }
      running += by_api_[call.api];
    }
    if (is_own_gap) {
      own = running;
    } else {
      running -= before ? std::max(0ns, operation.start - before->end - least_gap) : running;
    }
    lead = std::max(lead, running);
    if (is_fresh || running < own) break;
    operation = *before;
  }
  return {end - lead, end};
}

}  // namespace truelap::work
