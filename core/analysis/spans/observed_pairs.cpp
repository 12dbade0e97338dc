#include "core/analysis/spans/observed_pairs.h"

#include <algorithm>
#include <map>

namespace truelap::spans {
namespace {

using Reads = std::vector<std::pair<ClockReadId, ClockReadId>>;

bool stops_sooner(const Reads::value_type& a, const Reads::value_type& b) {
  return std::tie(a.second, a.first) < std::tie(b.second, b.first);
}

SiteId commonest_start(const Trace& trace, const Sites& sites, const Reads& reads) {
  std::map<SiteId, std::size_t> counts;
  SiteId best = no_id;
  for (const auto& [start, stop] : reads) {
    const SiteId site = sites.canonical(trace.clock_reads[start].site);
    if (const std::size_t count = ++counts[site]; count >= counts[best]) best = site;
  }
  return best;
}

/// As a total does with its laps, when one line takes all the marks.
bool overlap(const Reads& these, const Reads& those) {
  return std::ranges::any_of(these, [&](const auto& one) {
    const auto other =
        std::ranges::partition_point(those, [&](const auto& each) { return each.second <= one.first; });
    return other != those.end() && other->first < one.second;
  });
}

}  // namespace

ObservedPairs observed_pairs(const Trace& trace, const Sites& sites) {
  ObservedPairs observed;
  std::map<std::tuple<ProcessId, ClockId, SiteId, SiteId>, HostPair> by_place;
  for (std::uint32_t row = 0; row < trace.subtractions.size(); ++row) {
    const Subtraction one = trace.subtractions[row];
    const ClockRead start = trace.clock_reads[one.start], stop = trace.clock_reads[one.stop];
    const ProcessId process = trace.threads[stop.thread].process;
    if (one.start >= one.stop || start.clock != stop.clock ||
        trace.threads[start.thread].process != process || sites.origin_of_read(stop.site) == Origin::signal)
      continue;
    HostPair& pair = by_place[{process, stop.clock, sites.canonical(stop.site), sites.canonical(one.site)}];
    pair.stop = sites.canonical(stop.site);
    pair.asked_at = one.site;
    pair.reads.emplace_back(one.start, one.stop);
    observed.sites.emplace(sites.canonical(start.site), pair.stop);
  }

  // Where one stop is used in several places, the place that uses it most defines the stopwatch.
  std::vector<decltype(by_place)::value_type*> by_size;
  by_size.reserve(by_place.size());
  for (auto& entry : by_place) by_size.push_back(&entry);
  std::ranges::stable_sort(by_size, std::greater(),
                           [](const auto* entry) { return entry->second.reads.size(); });

  std::map<std::tuple<ProcessId, ClockId, SiteId>, std::vector<std::size_t>> by_stop;
  for (auto* entry : by_size) {
    const auto& [process, clock, stop, place] = entry->first;
    HostPair& pair = entry->second;
    std::vector<std::size_t>& others = by_stop[{process, clock, stop}];
    std::ranges::sort(pair.reads, stops_sooner);
    pair.reads.erase(std::unique(pair.reads.begin(), pair.reads.end()), pair.reads.end());
    for (const std::size_t other : others) {
      std::erase_if(pair.reads, [&](const auto& one) {
        return std::ranges::binary_search(observed.pairs[other].reads, one, stops_sooner);
      });
    }
    if (pair.reads.empty()) continue;
    pair.start = commonest_start(trace, sites, pair.reads);
    const auto same = std::ranges::find_if(others, [&](std::size_t other) {
      return observed.pairs[other].start == pair.start && !overlap(pair.reads, observed.pairs[other].reads);
    });
    if (same == others.end()) {
      others.push_back(observed.pairs.size());
      observed.pairs.push_back(std::move(pair));
      continue;
    }
    Reads& all = observed.pairs[*same].reads;
    const auto added = all.insert(all.end(), pair.reads.begin(), pair.reads.end());
    std::inplace_merge(all.begin(), added, all.end(), stops_sooner);
  }
  return observed;
}

}  // namespace truelap::spans
