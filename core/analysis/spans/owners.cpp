#include "core/analysis/spans/owners.h"

#include <algorithm>

namespace truelap::spans {
namespace {

Origin origin_of(const Draft& draft, const Stopwatch& stopwatch) {
  const Sites& sites = draft.sites;
  if (stopwatch.pairing == Pairing::manual || stopwatch.kind == StopwatchKind::range) return Origin::program;
  if (stopwatch.kind == StopwatchKind::host) {
    const bool is_received = stopwatch.asked_at != no_id && sites.is_in_user_code(stopwatch.asked_at);
    return is_received ? Origin::program
                       : std::min(sites.origin_of_read(stopwatch.start.site),
                                  sites.origin_of_read(stopwatch.stop.site));
  }
  const Origin origin = sites.origin_of_event_time(stopwatch.asked_at);
  // An autotuner in native code leaves no frame of its own between the user's and the driver.
  const CallId start = draft.readings[stopwatch.readings.front()].start;
  const bool is_unseen_by_user =
      start != no_id && sites.are_in_one_call(draft.index.trace().calls[start].site, stopwatch.asked_at);
  return origin == Origin::program && is_unseen_by_user ? Origin::library : origin;
}

}  // namespace

void find_owners(Draft& draft) {
  // Of two that run side by side, the outer one only limits how long the library goes on.
  const auto is_result_before = [&](const Stopwatch* one, const Stopwatch* other) {
    const Interval last = draft.readings[one->readings.back()].window,
                   rival = draft.readings[other->readings.back()].window;
    return last.overlaps(rival) ? last.length() < rival.length() : last.end > rival.end;
  };
  // A timing library may give CPU time, as what it is, beside elapsed time.
  const auto counts_cpu = [&](const Stopwatch& one) {
    return one.kind == StopwatchKind::host &&
           draft.index.trace().clocks[one.clock].kind >= ClockKind::process_cpu;
  };
  const auto is_cpu_column = [&](const Stopwatch& one) {
    return counts_cpu(one) && std::ranges::any_of(draft.stopwatches, [&](const Stopwatch& other) {
             return other.kind == StopwatchKind::host && !counts_cpu(other) &&
                    draft.sites.are_in_one_call(one.start.site, other.start.site);
           });
  };
  std::map<std::tuple<ProcessId, StopwatchKind, ClockId, std::vector<FrameId>>, Stopwatch*> results;
  for (Stopwatch& stopwatch : draft.stopwatches) {
    const Origin origin = origin_of(draft, stopwatch);
    stopwatch.owner = origin <= Origin::timing_library ? Owner::user : Owner::library;
    if (origin == Origin::timing_library && is_cpu_column(stopwatch)) stopwatch.owner = Owner::library;
    if (origin != Origin::timing_library || stopwatch.owner == Owner::library ||
        !draft.sites.are_in_one_call(stopwatch.start.site, stopwatch.stop.site))
      continue;
    const std::span<const FrameId> caller = draft.sites.user_frames(stopwatch.start.site);
    const ThreadId thread = draft.readings[stopwatch.readings.front()].thread;
    Stopwatch*& result = results[{draft.index.trace().threads[thread].process,
                                  stopwatch.kind,
                                  stopwatch.clock,
                                  {caller.begin(), caller.end()}}];
    if (result != nullptr)
      (is_result_before(&stopwatch, result) ? result : &stopwatch)->owner = Owner::library;
    if (stopwatch.owner == Owner::user) result = &stopwatch;
  }
}

std::vector<SetAside> reads_set_aside(const Draft& draft) {
  const Trace& trace = draft.index.trace();
  std::vector<bool> is_subtracted(trace.clock_reads.size());
  for (std::uint32_t row = 0; row < trace.subtractions.size(); ++row)
    is_subtracted[trace.subtractions[row].start] = is_subtracted[trace.subtractions[row].stop] = true;

  std::map<std::pair<SetAside::Reason, SiteId>, std::uint64_t> by_site;
  trace.clock_reads.scan<&ClockRead::site, &ClockRead::use, &ClockRead::skipped>(
      [&](ClockReadId id, const ClockRead& read) {
        using enum SetAside::Reason;
        const Origin origin = draft.sites.origin_of_read(read.site);
        if (is_subtracted[id] || (origin <= Origin::timing_library && read.use == ReadUse::unknown)) return;
        const SetAside::Reason reason = origin == Origin::signal    ? signal_handler
                                        : origin == Origin::library ? library
                                        : read.use == ReadUse::seed ? seed
                                                                    : deadline;
        by_site[{reason, reason == library ? read.site : no_id}] += 1 + std::uint64_t{read.skipped};
      });

  std::map<std::pair<SetAside::Reason, std::string>, std::uint64_t> by_library;
  for (const auto& [key, reads] : by_site)
    by_library[{key.first, draft.sites.library_at(key.second)}] += reads;
  std::vector<SetAside> all;
  all.reserve(by_library.size());
  for (const auto& [key, reads] : by_library) all.push_back({key.first, key.second, reads});
  std::ranges::stable_sort(all, std::greater(), &SetAside::reads);
  return all;
}

}  // namespace truelap::spans
