#include "core/analysis/spans/manual_pairs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "core/model/text.h"

namespace truelap::spans {
namespace {

/// How deep the innermost user frame with this text is; nothing if the site has none. The file may be given
/// with any of its folders.
std::optional<std::size_t> depth_named(const Sites& sites, SiteId site, std::string_view text) {
  if (text.starts_with("./")) text.remove_prefix(2);
  const std::string_view path = text.substr(0, text.rfind(':'));
  for (std::size_t depth = sites.user_frames(site).size(); depth-- > 0;) {
    const Location place = sites.location(site, depth);
    if (place.text() == text ||
        (place.text() == file_name(text) && (place.file.ends_with(path) || path.ends_with(place.file))))
      return depth;
  }
  return std::nullopt;
}

std::vector<std::uint32_t> places_named(const Sites& sites, const ReadSequence& sequence,
                                        const std::string& text) {
  std::vector<std::uint32_t> places;
  for (std::uint32_t place = 0; place < sequence.places.size(); ++place) {
    if (depth_named(sites, sequence.places[place].site, text)) places.push_back(place);
  }
  return places;
}

/// The reads of its file that are nearest to a line, or else the first of any.
std::vector<std::string> nearest_reads(std::vector<ClockSite> all, std::string_view text) {
  constexpr std::size_t most = 4;  // The ends of two timers.
  const std::size_t colon = std::min(text.rfind(':'), text.size());
  const std::int64_t line = std::atoll(std::string(text.substr(std::min(colon + 1, text.size()))).c_str());
  std::ranges::stable_sort(all, {}, [&](const ClockSite& site) {
    const bool is_same_file = file_name(site.location.file) == file_name(text.substr(0, colon));
    return std::pair(
        !is_same_file,
        is_same_file ? std::abs(std::clamp<std::int64_t>(line, 0, UINT32_MAX) - site.location.line) : 0);
  });
  all.resize(std::min(all.size(), most));
  std::ranges::stable_sort(all, {}, [](const ClockSite& site) { return site.location.line; });
  std::vector<std::string> texts;
  texts.reserve(all.size());
  for (const ClockSite& site : all) texts.push_back(site.location.text());
  return texts;
}

}  // namespace

bool is_named_by(const Sites& sites, SiteId start, SiteId stop, const SitePair& pair) {
  // A line names every read below it. Two such reads belong together if the same callers led to both.
  const std::optional<std::size_t> first = depth_named(sites, start, pair.start);
  const std::optional<std::size_t> second = depth_named(sites, stop, pair.stop);
  return first && second &&
         (sites.shared_depth(start, stop) >= std::min(*first, *second) ||
          sites.location(start, *first).function != sites.location(stop, *second).function);
}

bool add_manual_pair(const Sites& sites, const SitePair& pair, std::vector<Reader>& readers) {
  bool is_found = false;
  for (auto& [sequence, candidates] : readers) {
    const std::vector<std::uint32_t> starts = places_named(sites, sequence, pair.start);
    for (const std::uint32_t stop : places_named(sites, sequence, pair.stop)) {
      for (const std::uint32_t start : starts) {
        const bool is_in_order = pair.start != pair.stop || starts.size() == 1 || start < stop;
        if (!is_in_order ||
            !is_named_by(sites, sequence.places[start].site, sequence.places[stop].site, pair) ||
            pair_reads(sequence, start, stop, 1).pairs.empty())
          continue;
        std::erase_if(candidates,
                      [&](const Candidate& other) { return other.start == start && other.stop == stop; });
        candidates.push_back({.start = start, .stop = stop, .backing = Backing::by_hand, .uses_gpu = true});
        is_found = true;
      }
    }
  }
  return is_found;
}

Notice why_not_paired(const Draft& draft, const SitePair& pair) {
  const Trace& trace = draft.index.trace();
  std::set<SiteId> readers;
  trace.clock_reads.scan<&ClockRead::site>(
      [&](ClockReadId, const ClockRead& read) { readers.insert(read.site); });
  std::string why = "no thread read one clock at the first and then at the second.";
  for (const std::string& text : {pair.stop, pair.start}) {
    if (std::ranges::any_of(readers,
                            [&](SiteId site) { return depth_named(draft.sites, site, text).has_value(); }))
      continue;
    why = fmt::format("no clock was read at {}.", text);
    if (!draft.clock_sites.empty())
      why += fmt::format(" The nearest reads are at {}.",
                         fmt::join(nearest_reads(draft.clock_sites, text), ", "));
  }
  return {"pair-not-found", fmt::format("{} and {} were not paired: {}", pair.start, pair.stop, why)};
}

std::vector<ClockSite> clock_sites_of(const Trace& trace, const Sites& sites,
                                      const std::vector<Reader>& readers) {
  std::vector<ClockSite> all;
  std::map<std::pair<std::string, ClockId>, std::size_t> known;
  for (const auto& [sequence, candidates] : readers) {
    std::map<std::string, std::set<SiteId>> users;
    for (const ReadSequence::Place& place : sequence.places)
      users[sites.innermost(place.site).text()].insert(place.site);
    for (const ReadSequence::Place& place : sequence.places) {
      // A line of a Timer class says nothing: go out to the caller that tells it from the class's other
      // users.
      std::size_t depth = SIZE_MAX;
      if (const std::set<SiteId>& same = users[sites.innermost(place.site).text()]; same.size() > 1) {
        const auto self = same.find(place.site);
        depth = sites.shared_depth(place.site, self == same.begin() ? *std::next(self) : *std::prev(self));
      }
      const Location location = sites.location(place.site, depth);
      const auto [entry, is_new] = known.try_emplace({location.text(), sequence.clock}, all.size());
      if (is_new) all.push_back({location, sites.timer_name(place.site, trace.clocks[sequence.clock])});
      all[entry->second].reads += place.reads.size();
    }
  }
  return all;
}

}  // namespace truelap::spans
