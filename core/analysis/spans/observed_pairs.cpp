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
  std::vector<Subtraction> all_seen;
  for (std::uint32_t row = 0; row < trace.subtractions.size(); ++row) {
    Subtraction one = trace.subtractions[row];
    const ClockRead start = trace.clock_reads[one.start], stop = trace.clock_reads[one.stop];
    one.site = sites.canonical(one.site);
    if (one.start < one.stop && start.clock == stop.clock &&
        trace.threads[start.thread].process == trace.threads[stop.thread].process &&
        sites.origin_of_read(stop.site) != Origin::signal)
      all_seen.push_back(one);
  }
  const auto order = [](const Subtraction& one) { return std::tuple(one.stop, one.site, no_id - one.start); };
  if (!std::ranges::is_sorted(all_seen, {}, order)) std::ranges::sort(all_seen, {}, order);

  // One line may take a lap and its total from one stop. They are told apart by how many starts lie nearer.
  constexpr std::uint32_t most_starts = 4;  // Beyond these, the stop ends a batch of requests.
  std::map<std::tuple<ProcessId, ClockId, SiteId, SiteId, std::uint32_t>, HostPair> by_place;
  for (auto first = all_seen.begin(), end = first; first != all_seen.end(); first = end) {
    end = std::find_if(first, all_seen.end(), [&](const Subtraction& one) {
      return one.stop != first->stop || one.site != first->site;
    });
    const ClockRead stop = trace.clock_reads[first->stop];
    const auto start_site = [&](auto one) { return sites.canonical(trace.clock_reads[one->start].site); };
    std::uint32_t nearer = 0;
    for (auto one = first; one != end; ++one) {
      if (one != first && one->start != one[-1].start &&
          (start_site(one) != start_site(one - 1) || start_site(one) == sites.canonical(stop.site)))
        nearer = std::min(nearer + 1, most_starts);
      HostPair& pair = by_place[{trace.threads[stop.thread].process, stop.clock, sites.canonical(stop.site),
                                 one->site, nearer}];
      pair.stop = sites.canonical(stop.site);
      pair.asked_at = one->site;
      pair.reads.emplace_back(one->start, one->stop);
      observed.sites.emplace(start_site(one), pair.stop);
    }
  }

  // Where one stop is used in several places, the place that uses it most defines the stopwatch.
  std::vector<decltype(by_place)::value_type*> by_size;
  by_size.reserve(by_place.size());
  for (auto& entry : by_place) by_size.push_back(&entry);
  std::ranges::stable_sort(by_size, std::greater(),
                           [](const auto* entry) { return entry->second.reads.size(); });

  std::map<std::tuple<ProcessId, ClockId, SiteId>, std::vector<std::size_t>> by_stop;
  for (auto* entry : by_size) {
    const auto& [process, clock, stop, place, nearer] = entry->first;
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
