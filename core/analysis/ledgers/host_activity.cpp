#include "core/analysis/ledgers/host_activity.h"

#include "core/analysis/work/coverage.h"
#include "core/model/parallel.h"

namespace truelap::ledgers {
namespace {

/// Adds the parts of `intervals` that no segment has taken yet.
void lay_beneath(std::vector<Segment>& segments, std::vector<Interval> intervals, Term term) {
  if (intervals.empty()) return;
  const work::Coverage layer = work::coverage_of(std::move(intervals));
  std::vector<Segment> merged;
  merged.reserve(segments.size() + layer.parts().size());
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

/// It is whole within `wanted` only.
std::vector<Segment> segments_round(const work::RunIndex& index, std::span<const ThreadId> threads,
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

}  // namespace

HostActivity::HostActivity(const work::RunIndex& index, std::span<const ThreadId> threads, Interval wanted) {
  // Each piece goes over all set-up and overheads, so their number is bounded.
  constexpr std::size_t least_calls = 1 << 18, most_pieces = 256, at_once = 8;
  const Trace& trace = index.trace();
  const std::size_t first = work::first_call_from(trace, wanted.start),
                    calls = work::first_call_from(trace, wanted.end) - first;
  const std::size_t count = std::clamp<std::size_t>(calls / least_calls, 1, most_pieces);
  const auto edge = [&](std::size_t piece) {
    return piece == 0       ? wanted.start
           : piece == count ? wanted.end
                            : trace.calls[first + piece * calls / count].start;
  };
  for (std::size_t done = 0; done < count; done += at_once) {
    std::vector<std::vector<Segment>> pieces(std::min(at_once, count - done));
    in_parallel(pieces.size(), {}, [&](std::size_t at, const Progress&) {
      const Interval piece{edge(done + at), edge(done + at + 1)};
      pieces[at] = segments_round(index, threads, piece);
      for (Segment& segment : pieces[at]) segment.interval = segment.interval.clipped(piece);
    });
    for (const std::vector<Segment>& piece : pieces) {
      for (const auto& [interval, term] : piece) {
        if (interval.empty()) continue;
        starts_.push_back(ns(interval.start));
        lengths_.push_back(ns(interval.length()));
        terms_.push_back(static_cast<std::int64_t>(term));
      }
    }
  }
}

}  // namespace truelap::ledgers
