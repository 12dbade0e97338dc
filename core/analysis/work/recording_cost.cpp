#include "core/analysis/work/recording_cost.h"

namespace truelap::work {
namespace {

// CUPTI's own work cannot be timed from inside a run, so it is taken in proportion to what can.
// docs/performance.md has the measurement.
/// Of a traced launch call, for keeping a record of the work.
constexpr double tracing_share = 0.22;
/// Of a traced launch call, for calling the recorder before and after any call.
constexpr double callback_share = 0.05;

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
  Mean launch;
  for (const CallCost& cost : trace.call_costs) {
    recorder[cost.api].add(cost.recorder, cost.calls);
    if (trace.apis[cost.api].kind == ApiKind::launch) launch.add(cost.call, cost.calls);
  }
  // Longer ones were blocked, by a full queue or by CUDA_LAUNCH_BLOCKING, or were loading their code.
  constexpr double longest_launch_ns = 12'000, usual_launch_ns = 5000;
  const double launch_ns =
      launch.count > 0 && launch.value() < longest_launch_ns ? launch.value() : usual_launch_ns;
  for (std::size_t api = 0; api < recorder.size(); ++api) {
    const double share = callback_share + (submits(trace.apis[api].kind) ? tracing_share : 0);
    by_api_.emplace_back(static_cast<std::int64_t>(recorder[api].value() + share * launch_ns));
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
