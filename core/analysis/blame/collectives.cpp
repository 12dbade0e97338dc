#include "core/analysis/blame/collectives.h"

#include "core/statistics/quantile.h"

namespace truelap::blame {
namespace {

/// Each is held against every other rank.
constexpr std::size_t most_visits = 2000;

/// A rank's stay in one collective.
struct Visit {
  Interval interval;
  FrameId line = no_id;
};

std::vector<std::vector<Visit>> nccl_visits(const Trace& trace, const std::vector<HostTime>& hosts) {
  std::vector<bool> is_nccl;
  is_nccl.reserve(trace.works.size());
  for (const Work& work : trace.works)
    is_nccl.push_back(trace.names[work.name].find("nccl") != std::string::npos);
  std::vector<std::vector<Visit>> visits(hosts.size());
  if (std::count(is_nccl.begin(), is_nccl.end(), true) == 0) return visits;
  const auto is_done = [](const std::vector<Visit>& some) {
    return some.empty() || some.size() == most_visits;
  };
  for (OperationId id = 0; id < trace.operations.size(); ++id) {
    const Operation operation = trace.operations[id];
    const ProcessId process = trace.streams[operation.stream].process;
    if (!is_nccl[operation.work] || visits[process].size() == most_visits) continue;
    visits[process].push_back(
        {operation.interval(), operation.call == no_id ? no_id : hosts[process].line_of(operation.call)});
    if (visits[process].size() == most_visits && std::ranges::all_of(visits, is_done)) break;
  }
  return visits;
}

std::vector<Visit> sampled_visits(const spans::Spans& spans, const HostTime& host) {
  const Trace& trace = spans.trace();
  const auto is_collective = [&trace](FrameId id) {
    return trace.frames[id].file.ends_with("torch/distributed/distributed_c10d.py");
  };
  std::vector<Visit> visits;
  bool is_open = false;
  Time before = latest_time;
  for (const std::uint32_t row : host.samples()) {
    const Sample sample = trace.samples[row];
    const Time edge = sample.time - std::max(0ns, sample.time - before) / 2;
    const Time last = std::exchange(before, sample.time);
    if (is_open) visits.back().interval.end = edge;
    const bool was_open =
        std::exchange(is_open, std::ranges::any_of(trace.sites[sample.site].frames, is_collective));
    if (!is_open) continue;
    const FrameId line = spans.sites->line_of(spans.sites->user_frames(sample.site).back());
    // A rank that hardly leaves is seen to do so by its launches.
    const bool has_left =
        !spans.index->calls()
             .between(work::CallList::launches, sample.thread, work::first_call_from(trace, last),
                      work::first_call_from(trace, sample.time))
             .empty();
    if (was_open && visits.back().line == line && !has_left) continue;
    if (visits.size() == most_visits) break;
    visits.push_back({{edge, sample.time}, line});
  }
  return visits;
}

/// When the last other rank came, and which that was. One that was not seen inside stayed too briefly to be
/// sampled.
std::pair<Time, ProcessId> last_arrival(const std::vector<std::vector<Visit>>& all, ProcessId own,
                                        Interval stay) {
  std::pair last(stay.start, no_id);
  for (ProcessId other = 0; other < all.size(); ++other) {
    if (other == own || all[other].empty()) continue;
    const auto after = std::ranges::lower_bound(all[other], stay.end, {},
                                                [](const Visit& one) { return one.interval.start; });
    // All ranks leave together, so an earlier visit that ended in the first half of this one is another
    // collective.
    const bool is_seen =
        after != all[other].begin() && after[-1].interval.end > stay.start + stay.length() / 2;
    const Time arrival = is_seen ? after[-1].interval.start : stay.end;
    if (arrival > last.first) last = {arrival, other};
  }
  return last;
}

/// The line of the kernel that it ran for most of that time, or else the host's.
Place doing(const spans::Spans& spans, const HostTime& host, Interval interval) {
  std::map<FrameId, Duration> by_line;
  Duration busy{};
  for (const ThreadId thread : host.threads()) {
    const work::Submissions& work = *spans.index->submitted_by(thread);
    work.find(
        {0, work.size()}, [&](Interval extent) { return extent.overlaps(interval); },
        [&](std::uint32_t at) {
          const Duration inside = work[at].interval().clipped(interval).length();
          by_line[host.line_of(work[at].call)] += inside;
          busy += inside;
        });
  }
  if (2 * busy > interval.length())
    return {std::ranges::max_element(by_line, {}, [](const auto& one) { return one.second; })->first};
  return host.main_piece(interval).value_or(Piece{}).place;
}

}  // namespace

std::vector<Collective> collectives_of(const spans::Spans& spans, const std::vector<HostTime>& hosts) {
  if (hosts.size() < 2) return {};
  std::vector<std::vector<Visit>> visits = nccl_visits(spans.trace(), hosts);
  if (std::ranges::all_of(visits, &std::vector<Visit>::empty)) {
    for (ProcessId process = 0; process < hosts.size(); ++process)
      visits[process] = sampled_visits(spans, hosts[process]);
  }
  std::vector<Collective> all;
  for (ProcessId process = 0; process < hosts.size(); ++process) {
    std::map<FrameId, std::vector<std::tuple<Duration, Duration, Time, ProcessId>>> by_line;
    for (const Visit& visit : visits[process]) {
      const auto [arrival, late] = last_arrival(visits, process, visit.interval);
      by_line[visit.line].emplace_back(arrival - visit.interval.start, visit.interval.length(),
                                       visit.interval.start, late);
    }
    for (auto& [line, stays] : by_line) {
      constexpr std::size_t fewest = 3;  // Fewer are the start-up's.
      if (stays.size() < fewest) continue;
      const auto [waiting, length, start, late] = statistics::quantile(stays, 50);
      all.push_back({process, cite(spans, {line}), stays.size(), length, waiting, late});
      constexpr std::size_t most_looks = 15;  // Enough to outvote an odd round.
      std::map<Place, Duration> doings;
      for (const auto& [its_wait, its_length, from, its_late] :
           std::span(stays).last(std::min(stays.size(), most_looks))) {
        if (late != no_id && its_late == late)
          doings[doing(spans, hosts[late], {from, from + its_wait})] += its_wait;
      }
      doings.erase(Place{});
      if (!doings.empty())
        all.back().late_from = cite(
            spans, std::ranges::max_element(doings, {}, [](const auto& one) { return one.second; })->first);
    }
  }
  std::ranges::stable_sort(all, std::greater(), [](const Collective& one) { return one.length * one.count; });
  return all;
}

}  // namespace truelap::blame
