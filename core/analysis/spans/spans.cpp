#include "core/analysis/spans/spans.h"

#include <algorithm>

#include <fmt/format.h>
#include "core/analysis/spans/event_readings.h"
#include "core/analysis/spans/helpers.h"
#include "core/analysis/spans/host_readings.h"
#include "core/analysis/spans/manual_pairs.h"
#include "core/analysis/spans/naming.h"
#include "core/analysis/spans/owners.h"
#include "core/analysis/spans/stream_timers.h"
#include "core/analysis/spans/tasks.h"

namespace truelap::spans {
namespace {

using work::CallList;

bool touches_gpu(const Draft& draft, const Stopwatch& stopwatch) {
  if (stopwatch.kind == StopwatchKind::event) return true;
  // No call is seen from then on, so any timer might.
  if (stopwatch.pairing != Pairing::inferred &&
      draft.readings[stopwatch.readings.back()].window.end >
          other_profiler_from(draft.index.trace()).value_or(latest_time))
    return true;
  return std::any_of(stopwatch.readings.begin(), stopwatch.readings.end(), [&](ReadingId id) {
    const Reading& reading = draft.readings[id];
    const auto has = [&](CallList list) {
      return draft.index.calls().first(list, draft.teams[reading.team].threads, reading.first_call,
                                       reading.end_call) != no_id;
    };
    return has(CallList::launches) || has(CallList::copies) || has(CallList::waits);
  });
}

/// Drops the timers that have nothing to do with the GPU, and returns how many of them were the user's.
std::uint32_t drop_host_timers(Draft& draft, const Overrides& overrides) {
  std::uint32_t users = 0;
  const auto dropped = std::erase_if(draft.stopwatches, [&](const Stopwatch& one) {
    if (touches_gpu(draft, one)) return false;
    users += one.owner == Owner::user;
    for (const SitePair& pair : overrides.pair) {
      if (!is_named_by(draft.sites, one.start.site, one.stop.site, pair)) continue;
      draft.notices.push_back(
          {"pair-without-work", fmt::format("{} and {} were paired, but no launch, copy or wait comes "
                                            "between them, so there is nothing to judge.",
                                            pair.start, pair.stop)});
    }
    return true;
  });
  if (dropped == 0) return 0;
  std::vector<ReadingId> new_ids(draft.readings.size(), no_id);
  for (const Stopwatch& stopwatch : draft.stopwatches) {
    for (const ReadingId id : stopwatch.readings) new_ids[id] = 0;
  }
  ReadingId kept = 0;
  for (ReadingId id = 0; id < draft.readings.size(); ++id) {
    if (new_ids[id] == no_id) continue;
    draft.readings[kept] = draft.readings[id];
    new_ids[id] = kept++;
  }
  draft.readings.resize(kept);
  for (Stopwatch& stopwatch : draft.stopwatches) {
    for (ReadingId& id : stopwatch.readings) id = new_ids[id];
  }
  return users;
}

void number_stopwatches(Draft& draft) {
  for (StopwatchId id = 0; id < draft.stopwatches.size(); ++id) {
    for (const ReadingId reading : draft.stopwatches[id].readings) draft.readings[reading].stopwatch = id;
  }
}

void put_in_order(Draft& draft) {
  const auto sooner = [&](ReadingId a, ReadingId b) {
    return draft.readings[a].window.start < draft.readings[b].window.start;
  };
  for (Stopwatch& stopwatch : draft.stopwatches) {
    std::vector<ReadingId>& ids = stopwatch.readings;
    if (!std::is_sorted(ids.begin(), ids.end(), sooner)) std::stable_sort(ids.begin(), ids.end(), sooner);
  }
  std::stable_sort(
      draft.stopwatches.begin(), draft.stopwatches.end(),
      [&](const Stopwatch& a, const Stopwatch& b) { return sooner(a.readings.front(), b.readings.front()); });
  number_stopwatches(draft);
}

/// It starts before its thread sets anything up and stops after the last submission. A timer round a
/// program's one launch does that too, so if work is left running, the program must neither do much before
/// nor wait after.
bool spans_whole_program(const Draft& draft, const Stopwatch& stopwatch) {
  if (stopwatch.kind != StopwatchKind::host || stopwatch.readings.size() != 1) return false;
  const Reading& reading = draft.readings[stopwatch.readings.front()];
  const Trace& trace = draft.index.trace();
  std::vector<ThreadId> threads;
  for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
    if (trace.threads[thread].process == trace.threads[reading.thread].process) threads.push_back(thread);
  }
  const auto has = [&](CallList list, CallId first, CallId end) {
    return draft.index.calls().first(list, threads, first, end) != no_id;
  };
  const CallId first = reading.first_call;
  const CallId setup = draft.index.calls().first(CallList::setup, threads, first, reading.end_call);
  const bool sets_up = (setup != no_id && trace.kind_of_call(setup) == ApiKind::context_setup) ||
                       has(CallList::memory, first, reading.end_call);
  const CallId end = trace.calls.size();
  if (!sets_up || has(CallList::memory, 0, first) || has(CallList::launches, 0, first) ||
      has(CallList::copies, 0, first) || has(CallList::launches, reading.end_call, end))
    return false;

  const work::Submissions& work = *draft.teams[reading.team].submissions;
  const Time work_ends = work.totals(work.of_calls(first, reading.end_call)).extent.end;
  if (work_ends <= draft.index.order().known_done(trace.threads[reading.thread].process, reading.window.end))
    return true;
  constexpr int preamble_parts = 4;  // Loading the program, against starting CUDA.
  return !has(CallList::waits, reading.end_call, end) && !has(CallList::copies, reading.end_call, end) &&
         preamble_parts * reading.window.start.time_since_epoch() < reading.window.length();
}

}  // namespace

Spans find_spans(std::shared_ptr<const work::RunIndex> index, const numbers::OutputNumbers& output,
                 const Overrides& overrides) {
  const Trace& trace = index->trace();
  auto sites = std::make_shared<const Sites>(trace);
  // Counters distort every timer of their run.
  if (trace.info.kind == RunKind::counters) return {std::move(index), std::move(sites)};

  Draft draft{*index, *sites};
  // Untouched pages cost nothing, and a vector that grows would hold its rows twice.
  draft.readings.reserve(std::size_t{trace.elapsed_times.size()} + trace.clock_reads.size());
  collect_event_readings(draft);
  if (trace.info.kind == RunKind::imported) collect_imported_spans(draft);
  collect_host_readings(draft, output, overrides);
  put_in_order(draft);
  find_owners(draft);
  form_teams(draft);
  const std::uint32_t host_only_timers = drop_host_timers(draft, overrides);
  number_stopwatches(draft);
  separate_tasks(draft);
  separate_stream_timers(draft);
  name_stopwatches(draft);
  for (Stopwatch& stopwatch : draft.stopwatches)
    stopwatch.whole_program |= spans_whole_program(draft, stopwatch);
  std::vector<SetAside> set_aside = reads_set_aside(draft);
  return {std::move(index),
          std::move(sites),
          std::move(draft.stopwatches),
          SharedRows(std::move(draft.readings)),
          std::move(draft.teams).finish(),
          std::move(draft.clock_sites),
          host_only_timers,
          std::move(draft.notices),
          std::move(set_aside)};
}

std::optional<Time> other_profiler_from(const Trace& trace) {
  if (std::ranges::count(trace.notices, "cupti-taken", &Notice::id) == 0) return std::nullopt;
  Time from = earliest_time;
  for (const Gap& gap : trace.gaps) {
    if (gap.kind == GapKind::lost && gap.interval.end == latest_time)
      from = std::max(from, gap.interval.start);
  }
  return from;
}

DeviceId device_of(const Trace& trace, const Reading& reading) {
  if (trace.devices.size() == 1) return 0;
  const ProcessId process = trace.threads[reading.thread].process;
  for (CallId id = reading.first_call; id < reading.end_call; ++id) {
    const StreamId stream = trace.calls[id].stream;
    if (stream == no_id || !submits(trace.kind_of_call(id))) continue;
    if (trace.streams[stream].process == process) return trace.streams[stream].device;
  }
  return no_id;
}

}  // namespace truelap::spans
