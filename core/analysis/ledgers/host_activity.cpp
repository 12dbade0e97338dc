#include "core/analysis/ledgers/host_activity.h"

#include "core/analysis/work/coverage.h"

namespace truelap::ledgers {
namespace {

/// Adds the parts of `intervals` that no segment has taken yet.
void lay_beneath(std::vector<Segment>& segments, std::vector<Interval> intervals, Term term) {
  if (intervals.empty()) return;
  const work::Coverage layer = work::coverage_of(std::move(intervals));
  std::vector<Segment> merged;
  auto above = segments.begin();
  Time taken = earliest_time;
  for (const Interval part : layer.parts()) {
    while (true) {
      const Time next = above == segments.end() ? latest_time : above->interval.start;
      const Interval free = part.clipped({taken, next});
      if (!free.empty()) merged.push_back({free, term});
      if (next >= part.end) break;
      taken = above->interval.end;
      merged.push_back(*above++);
    }
  }
  merged.insert(merged.end(), above, segments.end());
  segments = std::move(merged);
}

/// From the thread's last use of the GPU to a module load: where a host-side compiler runs.
Interval lead_up(const Trace& trace, const work::CallLists& calls, ThreadId thread, CallId load) {
  CallId previous = calls.all(work::CallList::setup, thread).front();
  for (const work::CallList list :
       {work::CallList::launches, work::CallList::copies, work::CallList::waits, work::CallList::records}) {
    const work::CallIds earlier = calls.between(list, thread, 0, load);
    if (!earlier.empty()) previous = std::max(previous, earlier.back());
  }
  return {trace.calls[previous].end, trace.calls[load].start};
}

}  // namespace

std::vector<Segment> host_activity(const work::RunIndex& index, std::span<const ThreadId> threads,
                                   Interval wanted) {
  const Trace& trace = index.trace();
  const work::CallLists& calls = index.calls();
  const work::Calibration& calibration = index.calibration();
  std::vector<Interval> setup, memory, tracer, compiling, waking, blocked;
  const auto last_part = [&](const Call& call) {
    return call.interval().clipped({call.end - calibration.wait_cap, call.end});
  };
  const CallId first = work::first_call_from(trace, wanted.start),
               end = work::first_call_from(trace, wanted.end + 1ns);
  for (const ThreadId thread : threads) {
    // The last one before may reach in.
    const auto touching = [&](work::CallList list) {
      const work::CallIds earlier = calls.between(list, thread, 0, first);
      return calls.between(list, thread, earlier.empty() ? first : earlier.back(), end);
    };
    for (const CallId id : calls.all(work::CallList::setup, thread)) {
      setup.push_back(trace.calls[id].interval());
      if (trace.kind_of_call(id) == ApiKind::module_load)
        compiling.push_back(lead_up(trace, calls, thread, id));
    }
    for (const CallId id : touching(work::CallList::memory)) memory.push_back(trace.calls[id].interval());
    // A copy to pageable memory goes on after the GPU's part, as the driver empties its staging buffer.
    for (const CallId id : touching(work::CallList::copies)) waking.push_back(trace.calls[id].interval());
    for (const CallId id : touching(work::CallList::waits)) {
      const Call call = trace.calls[id];
      waking.push_back(last_part(call));
      if (call.interval().length() > calibration.wait_cap) blocked.push_back(call.interval());
    }
    for (const std::uint32_t row : index.overheads_of(thread)) {
      const Overhead overhead = trace.overheads[row];

      if (overhead.kind == OverheadKind::setup) setup.push_back(overhead.interval());
      if (overhead.kind == OverheadKind::tracer) tracer.push_back(overhead.interval());
    }
  }

  std::vector<Segment> segments;
  lay_beneath(segments, std::move(setup), Term::setup);
  lay_beneath(segments, std::move(tracer), Term::tracer);
  lay_beneath(segments, std::move(memory), Term::allocation);
  lay_beneath(segments, std::move(waking), Term::wait);
  lay_beneath(segments, std::move(blocked), Term::unexplained);
  lay_beneath(segments, std::move(compiling), Term::setup);
  return segments;
}

}  // namespace truelap::ledgers
