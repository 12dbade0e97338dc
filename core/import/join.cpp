#include "core/import/join.h"

#include <set>

#include "core/import/merge_ranks.h"

namespace truelap::importers {
namespace {

/// What tells whether two runs belong to one job.
struct JobPart {
  std::shared_ptr<const Trace> trace;
  std::size_t place_in_file = 0;
  std::optional<Interval> wall_time;
  std::set<int> ranks;
  std::set<std::pair<std::string, std::int64_t>> processes;
};

JobPart part_of(const Capture& capture, std::size_t place) {
  JobPart part{capture.runs[place], place};
  const Trace& trace = *part.trace;
  constexpr std::int64_t far_future = std::int64_t{1} << 62;
  const std::int64_t zero = trace.info.unix_ns_at_zero.value_or(0);
  if (zero > 0 && zero < far_future && trace.info.kind != RunKind::summary) {
    const Interval span = extent(trace);
    part.wall_time = {span.start + Duration{zero}, span.end + Duration{zero}};
  }
  for (const Process& process : trace.processes) {
    if (process.rank) part.ranks.insert(*process.rank);
    part.processes.emplace(process.host.empty() ? trace.info.host : process.host, process.pid);
  }
  return part;
}

template <class Set>
bool are_disjoint(const Set& a, const Set& b) {
  return std::none_of(a.begin(), a.end(), [&b](const auto& item) { return b.contains(item); });
}

bool ran_together(const JobPart& a, const JobPart& b) {
  const RunInfo& first = a.trace->info;
  const RunInfo& second = b.trace->info;
  if (!a.wall_time || !b.wall_time || a.place_in_file != b.place_in_file || first.kind != second.kind ||
      first.tool != second.tool || first.sweep != second.sweep) {
    return false;
  }
  if (a.ranks.empty() || b.ranks.empty())
    return are_disjoint(a.processes, b.processes) && a.wall_time->overlaps(*b.wall_time);
  // Hosts' clocks may be far apart, so different ranks need not seem to overlap.
  constexpr Duration slack = 10min;
  return are_disjoint(a.ranks, b.ranks) &&
         a.wall_time->overlaps({b.wall_time->start - slack, b.wall_time->end + slack});
}

}  // namespace

Capture join_captures(const std::vector<Capture>& captures) {
  std::vector<std::vector<JobPart>> jobs;
  for (const Capture& capture : captures) {
    const std::size_t earlier_jobs = jobs.size();
    for (std::size_t place = 0; place < capture.runs.size(); ++place) {
      JobPart part = part_of(capture, place);
      const auto job =
          std::find_if(jobs.begin(), jobs.begin() + earlier_jobs, [&part](const std::vector<JobPart>& parts) {
            return std::all_of(parts.begin(), parts.end(),
                               [&part](const JobPart& other) { return ran_together(part, other); });
          });
      (job == jobs.begin() + earlier_jobs ? jobs.emplace_back() : *job).push_back(std::move(part));
    }
  }
  Capture joined;
  for (const std::vector<JobPart>& parts : jobs) {
    std::vector<const Trace*> traces(parts.size());
    std::transform(parts.begin(), parts.end(), traces.begin(),
                   [](const JobPart& part) { return part.trace.get(); });
    joined.runs.push_back(parts.size() == 1 ? parts[0].trace : merge_ranks(traces));
  }
  return joined;
}

}  // namespace truelap::importers
