#include "core/analysis/spans/stream_timers.h"

namespace truelap::spans {
namespace {

/// The stream of both records, or no_id.
StreamId stream_timed_by(const Trace& trace, const Reading& reading) {
  if (reading.start >= reading.stop || reading.stop == no_id || reading.window_basis == Basis::unavailable)
    return no_id;
  const StreamId stream = trace.calls[reading.start].stream;
  return stream == trace.calls[reading.stop].stream ? stream : no_id;
}

/// Whether the program made the stop follow the other stream's work, and so means to time that too.
bool takes_in(const work::RunIndex& index, const Reading& reading, StreamId own, StreamId other) {
  const Trace& trace = index.trace();
  const Stream &mine = trace.streams[own], &theirs = trace.streams[other];
  if (mine.kind == StreamKind::legacy && theirs.kind != StreamKind::non_blocking &&
      mine.device == theirs.device)
    return true;
  const auto joins =
      index.calls().between(work::CallList::joins, reading.thread, reading.first_call, reading.end_call);
  constexpr std::size_t most_to_check = 256;  // Streams are joined just before the stop.
  const auto last = joins.last(most_to_check);
  return std::any_of(last.begin(), last.end(), [&](CallId id) { return trace.calls[id].stream == own; }) ||
         !index.calls()
              .between(work::CallList::waits, reading.thread, reading.first_call, reading.end_call)
              .empty();
}

}  // namespace

void separate_stream_timers(Draft& draft) {
  const work::RunIndex& index = draft.index;
  const Trace& trace = index.trace();
  std::vector<std::vector<Reading*>> by_thread(trace.threads.size());
  std::vector<bool> has_several_streams(trace.threads.size());
  for (Reading& reading : draft.readings) {
    const Stopwatch& stopwatch = draft.stopwatches[reading.stopwatch];
    if (stopwatch.kind != StopwatchKind::event || !stopwatch.helpers.empty() ||
        stream_timed_by(trace, reading) == no_id)
      continue;
    std::vector<Reading*>& readings = by_thread[reading.thread];
    readings.push_back(&reading);
    if (stream_timed_by(trace, reading) != stream_timed_by(trace, *readings.front()))
      has_several_streams[reading.thread] = true;
  }

  for (ThreadId thread = 0; thread < by_thread.size(); ++thread) {
    if (!has_several_streams[thread]) continue;
    const auto separate = [&](Reading& reading, StreamId own, StreamId other) {
      if (takes_in(index, reading, own, other)) return;
      const work::TeamId team = draft.teams.of_stream(thread, own);
      const work::Positions some =
          draft.teams[team].submissions->of_calls(reading.first_call, reading.end_call);
      if (some.first < some.end) reading.team = team;
    };
    std::vector<Reading*>& readings = by_thread[thread];
    std::stable_sort(readings.begin(), readings.end(),
                     [](auto* a, auto* b) { return a->first_call < b->first_call; });
    std::map<StreamId, Reading*> open;
    for (Reading* reading : readings) {
      const StreamId stream = stream_timed_by(trace, *reading);
      std::erase_if(open, [&](const auto& one) { return one.second->end_call <= reading->first_call; });
      for (const auto& [other, rival] : open) {
        if (other == stream) continue;
        separate(*reading, stream, other);
        separate(*rival, other, stream);
      }
      open[stream] = reading;
    }
  }
}

}  // namespace truelap::spans
