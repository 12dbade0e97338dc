#include "core/runs/run_group.h"

#include <map>

namespace truelap::runs {

bool ran_to_end(const Trace& trace) {
  // A server is stopped by a signal some time after the stretch that was asked for.
  const bool is_a_stretch = std::ranges::count(trace.gaps, GapKind::paused, &Gap::kind) > 0;
  return trace.info.complete && lost_records(trace) == 0 && (!trace.info.signal || is_a_stretch) &&
         trace.info.exit_code.value_or(0) == 0;
}

std::vector<RunGroup> group_runs(const Runs& runs) {
  const auto add = [&runs](RunGroup& group, std::uint32_t run) {
    (runs[run]->trace->info.kind == RunKind::readings_only ? group.untraced : group.traced).push_back(run);
  };
  // Beside a timeline, another profiler's table is a different measurement and no repeat.
  const auto is_table = [](const Analysis* run) { return run->trace->info.kind == RunKind::summary; };
  const bool only_tables = std::all_of(runs.begin(), runs.end(), is_table);
  std::vector<RunGroup> groups;
  std::map<std::string, std::size_t> places;
  for (std::uint32_t run = 0; run < runs.size(); ++run) {
    const Trace& trace = *runs[run]->trace;
    if (trace.info.kind == RunKind::counters || trace.info.kind == RunKind::experiment ||
        is_table(runs[run]) != only_tables)
      continue;
    const auto& point = trace.info.sweep;
    const auto [place, is_new] =
        places.try_emplace(point ? point->name + "=" + point->value : "", groups.size());
    if (is_new) groups.push_back({.point = point});
    if (ran_to_end(trace)) {
      add(groups[place->second], run);
    } else {
      groups[place->second].unfinished.push_back(run);
    }
  }
  for (RunGroup& group : groups) {
    if (!group.measured().empty()) continue;
    for (const std::uint32_t run : group.unfinished) add(group, run);
  }
  return groups;
}

}  // namespace truelap::runs
