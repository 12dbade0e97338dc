#include "core/analysis/spans/event_readings.h"

#include <cmath>
#include <unordered_map>

#include "core/analysis/spans/event_window.h"

namespace truelap::spans {
namespace {

using cuda_result::not_ready;

/// The call that last recorded an event: an event record, or the launch of a graph that holds one.
struct LastRecord {
  CallId call = no_id;
  SiteId site = no_id;
  std::optional<Time> stamp;
  bool is_captured = false;
};

/// One cudaEventElapsedTime call, or a refusal to make one, with the records that it saw.
struct Query {
  CallId call = 0;
  std::uint32_t row = no_id;
  LastRecord start;
  LastRecord stop;
};

/// Which event a stamp in a graph belongs to is the recorder's guess, or unknown. The reading must fit the
/// two stamps; if it fits several pairs, that guess decides.
void find_in_graph(const Trace& trace, CallId launch, Query& query) {
  const std::vector<CallId>& calls = trace.event_stamps.column<&EventStamp::call>();
  const auto [first, end] = std::equal_range(calls.begin(), calls.end(), launch);
  constexpr std::ptrdiff_t most_nodes = 64;  // Every two are tried.
  constexpr double within_ns = 5'000;        // Stamps in a graph miss the reading by less.
  if (end - first > most_nodes) return;
  const ElapsedTime elapsed = trace.elapsed_times[query.row];
  std::vector<Interval> fitting, named;
  for (auto start = first; start != end; ++start) {
    for (auto stop = first; stop != end; ++stop) {
      const EventStamp from = trace.event_stamps[start - calls.begin()],
                       to = trace.event_stamps[stop - calls.begin()];
      if (start == stop || !(std::abs(ns(to.time - from.time) - elapsed.milliseconds() * 1e6) < within_ns))
        continue;
      fitting.push_back({from.time, to.time});
      if (from.event == elapsed.start && to.event == elapsed.stop) named.push_back(fitting.back());
    }
  }
  if (!named.empty()) fitting = named;
  if (fitting.size() != 1) return;
  query.start = {launch, query.start.site, fitting.front().start};
  query.stop = {launch, query.stop.site, fitting.front().end};
}

/// Asking again about the same two records is the same reading: polling until they are ready is no mistake.
std::vector<Query> distinct_queries(const Trace& trace, const IdList& ordering) {
  std::vector<Query> queries;
  queries.reserve(trace.elapsed_times.size());
  std::unordered_map<EventId, LastRecord> last;
  std::unordered_map<std::uint64_t, std::size_t> last_query;
  std::vector<CallId> last_stamped_graph(trace.threads.size(), no_id);
  std::uint32_t stamp = 0;
  std::uint32_t row = 0;
  for (std::size_t next = 0; row < trace.elapsed_times.size();) {
    const CallId id =
        std::min({trace.elapsed_times[row].call, next < ordering.size() ? ordering[next] : no_id,
                  stamp < trace.event_stamps.size() ? trace.event_stamps[stamp].call : no_id});
    if (next < ordering.size() && ordering[next] == id) ++next;
    const Call call = trace.calls[id];
    if (trace.kind_of_call(id) == ApiKind::event_record && call.result == 0 && call.event != no_id) {
      last[call.event] = {id, call.site, std::nullopt, (call.flags & call_flag::captured) != 0};
    }
    for (; stamp < trace.event_stamps.size() && trace.event_stamps[stamp].call == id; ++stamp) {
      const EventStamp seen = trace.event_stamps[stamp];
      if (trace.kind_of_call(id) == ApiKind::graph_launch) {
        last_stamped_graph[call.thread] = id;
      } else if (seen.event != no_id && last[seen.event].call == id) {
        last[seen.event].stamp = seen.time;
      }
    }
    for (; row < trace.elapsed_times.size() && trace.elapsed_times[row].call == id; ++row) {
      const ElapsedTime elapsed = trace.elapsed_times[row];
      Query query{id, row, last[elapsed.start], last[elapsed.stop]};
      if (query.start.is_captured && query.stop.is_captured && call.result == 0)
        find_in_graph(trace, last_stamped_graph[call.thread], query);
      const auto [place, is_first] =
          last_query.try_emplace(std::uint64_t{elapsed.start} << 32 | elapsed.stop);
      if (!is_first) {
        Query& before = queries[place->second];
        const std::uint16_t earlier_result = trace.calls[before.call].result;
        const bool is_replayed = query.start.is_captured || query.stop.is_captured;
        if (before.start.call == query.start.call && before.stop.call == query.stop.call) {
          if (earlier_result == not_ready) before = query;
          if (earlier_result == not_ready || (earlier_result == call.result && !is_replayed)) continue;
        }
      }
      place->second = queries.size();
      queries.push_back(query);
    }
  }
  return queries;
}

/// PyTorch asks whether the start and then the stop event is done, and raises an error at the first that is
/// not.
std::vector<Query> refused_queries(const work::RunIndex& index) {
  const Trace& trace = index.trace();
  const auto is_refusal = [&](const Call& call) {
    if (call.result != not_ready || call.site == no_id || trace.apis[call.api].kind != ApiKind::event_query)
      return false;
    const std::vector<FrameId>& frames = trace.sites[call.site].frames;
    const auto caller =
        std::ranges::find_if(frames, [&](FrameId id) { return trace.frames[id].kind == FrameKind::python; });
    return caller != frames.end() && trace.frames[*caller].function == "elapsed_time" &&
           package_of(trace.frames[*caller]) == "torch";
  };
  std::vector<Query> queries;
  for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
    const work::CallIds waits = index.calls().all(work::CallList::waits, thread);
    const work::CallIds records = index.calls().all(work::CallList::records, thread);
    std::unordered_map<EventId, std::size_t> last;
    std::size_t seen = 0;
    for (std::size_t at = 0; at < waits.size(); ++at) {
      const Call call = trace.calls[waits[at]];
      if (!is_refusal(call)) continue;
      for (; seen < records.size() && records[seen] < waits[at]; ++seen)
        last[trace.calls[records[seen]].event] = seen;
      if (!last.contains(call.event)) continue;
      std::size_t start = last[call.event], stop = start + 1;
      // If the start was the unfinished one, the stop is never named. It is taken to be the next that was
      // recorded.
      const Call before = trace.calls[waits[at - (at > 0)]];
      if (trace.apis[before.api].kind == ApiKind::event_query && before.result == 0 &&
          last.contains(before.event) && last[before.event] < start &&
          (stop == seen || last[before.event] + 1 == start))
        stop = std::exchange(start, last[before.event]);
      if (stop >= seen) continue;
      const auto record = [&](std::size_t which) {
        return LastRecord{records[which], trace.calls[records[which]].site};
      };
      queries.push_back({waits[at], no_id, record(start), record(stop)});
    }
  }
  return queries;
}

/// One of its events was recorded before the recording began, so it is no reading of this stretch.
bool began_earlier(const Trace& trace, const Query& query) {
  const Call call = trace.calls[query.call];
  return call.result == 0 && (query.start.call == no_id || query.stop.call == no_id) &&
         std::ranges::any_of(trace.gaps, [&call](const Gap& gap) {
           return gap.kind == GapKind::paused && gap.interval.end <= call.start;
         });
}

void place(const work::RunIndex& index, const Query& query, Reading& reading) {
  const Trace& trace = index.trace();
  const bool is_backwards = reading.value < 0ns;
  const LastRecord& first = is_backwards ? query.stop : query.start;
  const LastRecord& second = is_backwards ? query.start : query.stop;
  const Duration length = std::chrono::abs(reading.value);
  if (first.stamp && second.stamp) {
    // The stamps' difference is not the reading, and the stop's stamp is the steadier of the two.
    reading.window = {*second.stamp - length, *second.stamp};
    reading.start_bounds = {reading.window.start, reading.window.start};
    if (first.call == second.call) return;
  }
  const auto is_plain_record = [&](const LastRecord& record) {
    return record.call != no_id && !record.is_captured &&
           trace.kind_of_call(record.call) == ApiKind::event_record;
  };
  if (!is_plain_record(first) || !is_plain_record(second)) {
    // The records are inside a graph, or were lost. It ended before the program asked.
    const Time asked = trace.calls[query.call].start;
    reading.window = {asked - length, asked};
    reading.start_bounds = {reading.window.start, reading.window.start};
    reading.window_basis = Basis::unavailable;
    reading.first_call = reading.end_call = 0;
    return;
  }
  work::RecordBounds start = index.order().bounds_of(first.call);
  work::RecordBounds stop = index.order().bounds_of(second.call);
  if (first.stamp && second.stamp) {
    stop.earliest = stop.latest = std::clamp(*second.stamp, stop.earliest, stop.latest);
  } else {
    reading.window_basis = Basis::inferred;
  }
  const PlacedWindow placed = place_window(trace, start, stop, length);
  reading.window = placed.window;
  reading.start_bounds = placed.start_bounds;
}

}  // namespace

void collect_event_readings(Draft& draft) {
  const work::RunIndex& index = draft.index;
  const Sites& sites = draft.sites;
  const Trace& trace = index.trace();
  std::vector<Query> queries = distinct_queries(trace, index.order().ordering_calls());
  std::ranges::copy(refused_queries(index), std::back_inserter(queries));
  for (const Query& query : queries) {
    if (began_earlier(trace, query)) continue;
    const Call call = trace.calls[query.call];
    const ElapsedTime elapsed = query.row == no_id ? ElapsedTime{} : trace.elapsed_times[query.row];
    Reading reading{.thread = call.thread,
                    .start = query.start.call,
                    .stop = query.stop.call,
                    .elapsed = query.row,
                    .asked = query.call};
    const CallId first_record = std::min(reading.start, reading.stop);
    const CallId second_record = std::max(reading.start, reading.stop);
    if (first_record != no_id) reading.thread = trace.calls[first_record].thread;
    if (second_record != no_id) {
      reading.first_call = first_record;
      reading.end_call = second_record + 1;
    }

    constexpr double longest_ms = 1e10;  // Four months: more is no time, and would overflow.
    reading.failed = call.result != 0 || !(std::abs(elapsed.milliseconds()) < longest_ms);
    if (reading.failed) {
      reading.window = {first_record == no_id ? call.start : trace.calls[first_record].start, call.end};
      reading.start_bounds = {reading.window.start, reading.window.start};
    } else {
      reading.value = Duration{std::llround(elapsed.milliseconds() * 1e6)};
      place(index, query, reading);
    }

    const SiteId start = query.start.call == no_id ? call.site : query.start.site;
    const SiteId stop = query.stop.call == no_id ? call.site : query.stop.site;
    Stopwatch& stopwatch = draft.add({StopwatchKind::event, trace.threads[call.thread].process,
                                      sites.canonical(start), sites.canonical(stop)},
                                     reading);
    stopwatch.start.site = sites.canonical(start);
    stopwatch.stop.site = sites.canonical(stop);
    stopwatch.asked_at = call.site;
  }
}

}  // namespace truelap::spans
