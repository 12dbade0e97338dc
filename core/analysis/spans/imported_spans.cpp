#include "core/analysis/spans/event_readings.h"
#include "core/analysis/spans/event_window.h"

namespace truelap::spans {
namespace {

/// "ProfilerStep#12" and "ProfilerStep#13" are one stopwatch.
std::string without_counter(const std::string& name) {
  const std::size_t last = name.find_last_not_of("0123456789");
  const bool is_counted =
      last != std::string::npos && last > 0 && last + 1 < name.size() && name[last] == '#';
  return is_counted ? name.substr(0, last) : name;
}

void collect_ranges(Draft& draft) {
  const work::RunIndex& index = draft.index;
  const Trace& trace = index.trace();
  std::map<std::string, std::uint32_t> groups;
  for (std::uint32_t row = 0; row < trace.ranges.size(); ++row) {
    const Range range = trace.ranges[row];
    if (range.interval().empty()) continue;
    const auto group = groups.try_emplace(without_counter(trace.names[range.name]), groups.size()).first;
    Stopwatch& stopwatch =
        draft.add({StopwatchKind::range, trace.threads[range.thread].process, group->second},
                  {.value = range.interval().length(),
                   .window = range.interval(),
                   .start_bounds = {range.start, range.start},
                   .thread = range.thread,
                   .start = row,
                   .stop = row,
                   .first_call = work::first_call_from(trace, range.start),
                   .end_call = work::first_call_from(trace, range.end)});
    if (stopwatch.place.empty()) stopwatch.place = group->first;
  }
}

Time time_of_record(const work::RunIndex& index, CallId call) {
  const Trace& trace = index.trace();
  const std::vector<CallId>& stamped = trace.event_stamps.column<&EventStamp::call>();
  const auto stamp = std::lower_bound(stamped.begin(), stamped.end(), call);
  if (stamp != stamped.end() && *stamp == call) return trace.event_stamps[stamp - stamped.begin()].time;
  return likely_time(trace, index.order().bounds_of(call));
}

/// These traces do not say which events the program subtracted. Frameworks also record events to order their
/// streams, so two records count as a stopwatch for sure only if each elapsed-time call has exactly two.
/// Nsight Systems leaves those calls out; there, the host must wait for the second of two on one stream.
void collect_record_pairs(Draft& draft, ThreadId thread, std::size_t elapsed_calls) {
  const work::RunIndex& index = draft.index;
  const Trace& trace = index.trace();
  std::vector<CallId> records;
  for (const CallId id : index.calls().all(work::CallList::records, thread)) {
    if (trace.calls[id].result == 0 && trace.calls[id].flags == 0) records.push_back(id);
  }
  if (elapsed_calls == 0 && records.size() % 2 != 0) return;
  const std::array threads{thread};
  for (std::size_t at = 0; at + 1 < records.size(); at += 2) {
    const CallId start = records[at];
    const CallId stop = records[at + 1];
    const CallId launch = index.calls().first(work::CallList::launches, threads, start, stop);
    const CallId copy = index.calls().first(work::CallList::copies, threads, start, stop);
    if (launch == no_id && copy == no_id) continue;
    const Time from = time_of_record(index, start);
    const Interval window{from, std::max(from, time_of_record(index, stop))};
    // With no stream, a record cannot be placed among the operations.
    const bool is_placed = trace.calls[start].stream != no_id && trace.calls[stop].stream != no_id;
    const bool is_read = records.size() == 2 * elapsed_calls;
    if (!is_placed && !is_read) continue;
    const CallId wait = index.calls().first(work::CallList::waits, threads, stop,
                                            at + 2 < records.size() ? records[at + 2] : trace.calls.size());
    const bool is_awaited = wait != no_id && trace.kind_of_call(wait) == ApiKind::event_wait &&
                            trace.calls[wait].event == trace.calls[stop].event &&
                            trace.calls[start].event != trace.calls[stop].event &&
                            trace.calls[start].stream == trace.calls[stop].stream;
    const Basis basis = is_placed ? Basis::inferred : Basis::unavailable;
    const auto launches =
        static_cast<std::uint32_t>(index.calls().count(work::CallList::launches, threads, start, stop));
    const work::RecordBounds& bounds = index.order().bounds_of(start);
    Stopwatch& stopwatch = draft.add(
        {StopwatchKind::event, trace.threads[thread].process, thread, launches},
        {.value = window.length(),
         .window = window,
         .start_bounds = {std::min(from, bounds.earliest), std::clamp(bounds.latest, from, window.end)},
         .thread = thread,
         .start = start,
         .stop = stop,
         .first_call = start,
         .end_call = stop + 1,
         .window_basis = basis});
    stopwatch.pairing = Pairing::inferred;
    stopwatch.confidence =
        std::min(stopwatch.confidence, is_read || is_awaited ? Confidence::medium : Confidence::low);
  }
}

}  // namespace

void collect_imported_spans(Draft& draft) {
  const work::RunIndex& index = draft.index;
  const Trace& trace = index.trace();
  collect_ranges(draft);
  std::vector<std::size_t> elapsed_calls(trace.threads.size());
  for (CallId id = 0; id < trace.calls.size(); ++id) {
    if (trace.kind_of_call(id) == ApiKind::event_elapsed) ++elapsed_calls[trace.calls[id].thread];
  }
  for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
    collect_record_pairs(draft, thread, elapsed_calls[thread]);
  }
}

}  // namespace truelap::spans
