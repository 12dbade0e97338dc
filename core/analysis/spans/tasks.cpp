#include "core/analysis/spans/tasks.h"

namespace truelap::spans {
namespace {

/// Whether one thread often starts a reading while an earlier one runs.
bool has_readings_in_flight(const Draft& draft, const Stopwatch& stopwatch) {
  constexpr std::size_t often_parts = 10;  // Fewer are a first round that started elsewhere.
  std::map<ThreadId, const Reading*> previous;
  std::size_t overlaps = 0;
  for (const ReadingId id : stopwatch.readings) {
    const Reading& reading = draft.readings[id];
    const Reading* before = std::exchange(previous[reading.thread], &reading);
    overlaps +=
        before != nullptr && before->start != reading.start && reading.window.start < before->window.end;
  }
  return often_parts * overlaps >= stopwatch.readings.size();
}

}  // namespace

void separate_tasks(Draft& draft) {
  const Trace& trace = draft.index.trace();
  for (Stopwatch& stopwatch : draft.stopwatches) {
    if (stopwatch.kind == StopwatchKind::range) continue;
    const bool is_host = stopwatch.kind == StopwatchKind::host;
    const bool in_flight = is_host && has_readings_in_flight(draft, stopwatch);
    stopwatch.is_interleaved = in_flight;
    if (trace.task_switches.empty() || !stopwatch.helpers.empty()) continue;
    for (const ReadingId id : stopwatch.readings) {
      Reading& reading = draft.readings[id];
      if (reading.first_call >= reading.end_call) continue;
      const TaskId task = draft.index.task_at(
          reading.thread, is_host ? reading.window.start : trace.calls[reading.first_call].start);
      if (task == 0) continue;
      const work::TeamId team = draft.teams.of_task(reading.thread, task);
      const work::Positions own =
          draft.teams[team].submissions->of_calls(reading.first_call, reading.end_call);
      // A task that submits nothing itself waits for those that do.
      if (own.first == own.end) continue;
      reading.team = team;
      stopwatch.is_interleaved = false;
    }
  }
}

}  // namespace truelap::spans
