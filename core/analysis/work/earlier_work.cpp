#include "core/analysis/work/earlier_work.h"

namespace truelap::work {
namespace {

/// The first work after tracing wakes can be this late by itself.
constexpr Duration least_hold = 1ms;
/// Bounds the searches among other processes' rows.
constexpr std::uint32_t most_rows = 4096;

/// Until when the process's first wait or operation in `recorded` was held up, if it was.
std::optional<Time> held_until(const Trace& trace, const ByCall& by_call, ProcessId process,
                               Interval recorded) {
  const CallId first = trace.calls.first_from(recorded.start);
  for (CallId id = first; id < trace.calls.size() && id - first < most_rows; ++id) {
    const Call call = trace.calls[id];
    if (call.start >= recorded.end) break;
    if (trace.threads[call.thread].process != process) continue;
    if (waits(trace.apis[call.api].kind))
      return call.interval().length() >= least_hold ? std::optional(call.end) : std::nullopt;
    if (const std::uint32_t at = by_call.calls.place_of(id); at < by_call.size() && by_call.calls[at] == id) {
      const Time start = trace.operations[by_call.operations[at]].start;
      // A blocking copy waits inside its call.
      const Time asked = trace.apis[call.api].kind == ApiKind::copy ? call.start : call.end;
      return start - asked >= least_hold ? std::optional(start) : std::nullopt;
    }
  }
  return std::nullopt;
}

/// The part of `held` before any traced work of the process. That may have been submitted in the pause too.
Interval before_traced_work(const Trace& trace, ProcessId process, Interval held) {
  const OperationId next = trace.operations.first_from(held.start);
  for (OperationId id = next - std::min(next, most_rows);
       id < trace.operations.size() && id < next + std::size_t{most_rows}; ++id) {
    const Operation operation = trace.operations[id];
    if (operation.end > held.start && trace.streams[operation.stream].process == process)
      return held.clipped({earliest_time, operation.start});
  }
  return held;
}

}  // namespace

Coverage untraced_backlogs(const Trace& trace, const ByCall& by_call, ProcessId process,
                           const Coverage& pauses) {
  Coverage all;
  const std::vector<Interval>& parts = pauses.parts();
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const Interval recorded{parts[at].end, at + 1 < parts.size() ? parts[at + 1].start : latest_time};
    const std::optional<Time> until = held_until(trace, by_call, process, recorded);
    if (!until) continue;
    const Interval unseen = before_traced_work(trace, process, recorded.clipped({earliest_time, *until}));
    if (unseen.length() >= least_hold) all.add(unseen);
  }
  return all;
}

}  // namespace truelap::work
