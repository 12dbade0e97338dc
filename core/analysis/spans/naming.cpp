#include "core/analysis/spans/naming.h"

#include <fmt/format.h>

#include <map>

#include "core/analysis/work/run_index.h"
#include "core/model/text.h"

namespace truelap::spans {
namespace {

ProcessId process_of(const Draft& draft, const Stopwatch& stopwatch) {
  return draft.index.trace().threads[draft.readings[stopwatch.readings.front()].thread].process;
}

std::string span_text(const Location& start, const Location& stop) {
  if (start.text() == stop.text()) return start.text();
  if (start.line != 0 && stop.line != 0 && start.file == stop.file)
    return fmt::format("{}-{}", start.text(), stop.line);
  return start.text() + " to " + stop.text();
}

/// Moves stopwatches that share their lines out to the first callers that differ.
void tell_apart(const Sites& sites, const std::vector<Stopwatch*>& same, std::size_t levels_up) {
  if (same.size() < 2) return;
  std::map<std::string, std::vector<Stopwatch*>> by_caller;
  for (Stopwatch* stopwatch : same) {
    const std::size_t depth = sites.shared_depth(stopwatch->start.site, stopwatch->stop.site);
    if (depth >= levels_up)
      by_caller[sites.location(stopwatch->start.site, depth - levels_up).text()].push_back(stopwatch);
  }
  for (const auto& [caller, group] : by_caller) {
    tell_apart(sites, group, levels_up + 1);
    if (group.size() > 1) continue;
    Stopwatch& stopwatch = *group.front();
    const std::size_t depth = sites.shared_depth(stopwatch.start.site, stopwatch.stop.site) - levels_up;
    stopwatch.start = sites.location(stopwatch.start.site, depth);
    stopwatch.stop = sites.location(stopwatch.stop.site, depth);
  }
}

/// A range in a named domain ends with that name in brackets.
bool is_a_librarys(std::string_view range) {
  constexpr std::array domains{"(TSL)", "(NCCL)", "(CCCL)", "(CUB)", "(cuBLAS)", "(cuDNN)"};
  return std::any_of(domains.begin(), domains.end(),
                     [range](const char* domain) { return range.ends_with(domain); });
}

/// The name of the range that fits most closely round the launches of the first reading.
std::string range_round(const Draft& draft, const Stopwatch& stopwatch) {
  const Trace& trace = draft.index.trace();
  const Reading& reading = draft.readings[stopwatch.readings.front()];
  const auto launches = draft.index.calls().between(work::CallList::launches, reading.thread,
                                                    reading.first_call, reading.end_call);
  if (launches.empty()) return {};
  const Interval launching{trace.calls[launches.front()].start, trace.calls[launches.back()].end};
  const std::vector<Time>& starts = trace.ranges.column<&Range::start>();
  const std::size_t end = std::upper_bound(starts.begin(), starts.end(), launching.start) - starts.begin();
  constexpr std::size_t furthest_back = 10'000;  // Bounds the search among short ranges.
  for (std::size_t row = end; row-- > end - std::min(end, furthest_back);) {
    const Range range = trace.ranges[row];
    if (range.thread == reading.thread && range.end >= launching.end &&
        !is_a_librarys(trace.names[range.name]))
      return trace.names[range.name];
  }
  return {};
}

/// The kernel that takes the longest in its last reading, which is the least likely to hold a warm-up.
std::string main_kernel(const Draft& draft, const Stopwatch& stopwatch) {
  const Reading& reading = draft.readings[stopwatch.readings.back()];
  const work::Submissions& work = *draft.teams[reading.team].submissions;
  const WorkId longest = work.longest_work(work.of_calls(reading.first_call, reading.end_call));
  const Trace& trace = draft.index.trace();
  constexpr std::size_t longest_name = 40;  // It shares a line with the place and the timer.
  return longest == no_id
             ? ""
             : shortened(short_name(demangle(trace.names[trace.works[longest].name])), longest_name);
}

void describe(const Sites& sites, const Draft& draft, Stopwatch& stopwatch) {
  const Trace& trace = draft.index.trace();
  if (stopwatch.kind == StopwatchKind::range) {
    stopwatch.timer = "range";
    return;
  }
  stopwatch.timer = stopwatch.kind == StopwatchKind::event
                        ? "CUDA events"
                        : sites.timer_name(stopwatch.start.site, trace.clocks[stopwatch.clock]);
  stopwatch.label = range_round(draft, stopwatch);
  if (stopwatch.label.empty() && stopwatch.kind == StopwatchKind::event)
    stopwatch.label = sites.timing_library(stopwatch.start.site);
  // A framework's profiler has many stopwatches under the one line that started it.
  const bool is_profilers =
      stopwatch.start.site != no_id &&
      std::ranges::any_of(sites.library_frames(stopwatch.start.site),
                          [&trace](FrameId id) { return times_on_request(trace.frames[id]); });
  if (stopwatch.label.empty() && (stopwatch.lacks_lines() || is_profilers))
    stopwatch.label = main_kernel(draft, stopwatch);
  if (stopwatch.start.site != no_id || stopwatch.stop.site != no_id) {
    stopwatch.place = span_text(stopwatch.start, stopwatch.stop);
    const std::string timed = span_text(stopwatch.timed_start, stopwatch.timed_stop);
    if (timed != stopwatch.place && stopwatch.timed_start.text() != stopwatch.timed_stop.text())
      stopwatch.place += " via " + stopwatch.timed_start.function + "()";
    return;
  }
  const Reading& reading = draft.readings[stopwatch.readings.front()];
  const work::Submissions& work = *draft.teams[reading.team].submissions;
  const work::Positions own = work.of_calls(reading.first_call, reading.end_call);
  stopwatch.place =
      own.first == own.end
          ? "no call stack"
          : "round " + short_name(demangle(trace.names[trace.work_of(work.id(own.first)).name]));
}

/// A stopwatch is numbered among those of its kind in its function, by line, so that its id has no line in
/// it.
void give_ids(Draft& draft) {
  std::vector<Stopwatch*> by_line;
  std::map<ProcessId, std::size_t> processes;
  for (Stopwatch& stopwatch : draft.stopwatches) {
    by_line.push_back(&stopwatch);
    processes.try_emplace(process_of(draft, stopwatch), processes.size() + 1);
  }
  const auto order = [&draft](const Stopwatch* one) {
    // Whether a library's own clock reads are seen to pair must not move the user's numbers.
    const bool comes_last =
        one->kind == StopwatchKind::host && draft.sites.origin_of_read(one->start.site) == Origin::library;
    return std::tuple(comes_last, one->start.line, one->start.line == 0 ? one->start.offset : 0,
                      one->stop.line);
  };
  std::stable_sort(by_line.begin(), by_line.end(), [&](auto* a, auto* b) { return order(a) < order(b); });

  std::map<std::pair<std::string, std::string>, int> counts;
  for (Stopwatch* stopwatch : by_line) {
    const ProcessId process = process_of(draft, *stopwatch);
    std::string who;
    if (const std::optional<int> rank = draft.index.trace().processes[process].rank) {
      who = fmt::format("rank {}", *rank);
    } else if (processes.size() > 1) {
      who = fmt::format("process {}", processes[process]);
    }
    if (!who.empty()) stopwatch->label += (stopwatch->label.empty() ? "" : ", ") + who;
    std::erase(who, ' ');

    const std::string stem = stopwatch->start.site == no_id
                                 ? fmt::format("{}:{}", name_of(stopwatch->kind), stopwatch->place)
                                 : fmt::format("{}:{}:{}", name_of(stopwatch->kind),
                                               file_name(stopwatch->start.file), stopwatch->start.function);
    stopwatch->id = fmt::format("{}:{}{}{}", stem, ++counts[{stem, who}], who.empty() ? "" : "@", who);
  }
}

}  // namespace

void name_stopwatches(Draft& draft) {
  const Sites& sites = draft.sites;
  std::map<std::tuple<ProcessId, StopwatchKind, ClockId, std::string>, std::vector<Stopwatch*>> by_lines;
  for (Stopwatch& stopwatch : draft.stopwatches) {
    const std::size_t depth = sites.shared_depth(stopwatch.start.site, stopwatch.stop.site);
    stopwatch.start = stopwatch.timed_start = sites.location(stopwatch.start.site, depth);
    stopwatch.stop = stopwatch.timed_stop = sites.location(stopwatch.stop.site, depth);
    if (stopwatch.owner == Owner::library && stopwatch.kind == StopwatchKind::host) continue;
    by_lines[{process_of(draft, stopwatch), stopwatch.kind, stopwatch.clock,
              span_text(stopwatch.start, stopwatch.stop)}]
        .push_back(&stopwatch);
  }
  for (const auto& [lines, same] : by_lines) tell_apart(sites, same, 1);
  for (Stopwatch& stopwatch : draft.stopwatches) describe(sites, draft, stopwatch);
  give_ids(draft);
}

}  // namespace truelap::spans
