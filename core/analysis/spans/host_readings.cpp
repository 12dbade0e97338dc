#include "core/analysis/spans/host_readings.h"

#include <fmt/core.h>

#include <set>

#include "core/analysis/spans/choose_pairs.h"
#include "core/analysis/spans/printed_backing.h"

namespace truelap::spans {
namespace {

/// How deep the innermost user frame with this text is; nothing if the site has none.
std::optional<std::size_t> depth_named(const Sites& sites, SiteId site, const std::string& text) {
  for (std::size_t depth = sites.user_frames(site).size(); depth-- > 0;) {
    if (sites.location(site, depth).text() == text) return depth;
  }
  return std::nullopt;
}

/// A line names every read below it. Two such reads belong together if the same callers led to both.
bool is_named_by(const Sites& sites, SiteId start, SiteId stop, const SitePair& pair) {
  const std::optional<std::size_t> first = depth_named(sites, start, pair.start);
  const std::optional<std::size_t> second = depth_named(sites, stop, pair.stop);
  return first && second &&
         (sites.shared_depth(start, stop) >= std::min(*first, *second) ||
          sites.location(start, *first).function != sites.location(stop, *second).function);
}

void apply_options(const Sites& sites, const Overrides& options, std::vector<Reader>& readers, Draft& draft) {
  for (const SitePair& pair : options.pair) {
    bool is_found = false;
    for (auto& [sequence, candidates] : readers) {
      std::vector<std::uint32_t> starts, stops;
      for (std::uint32_t place = 0; place < sequence.places.size(); ++place) {
        if (depth_named(sites, sequence.places[place].site, pair.start)) starts.push_back(place);
        if (depth_named(sites, sequence.places[place].site, pair.stop)) stops.push_back(place);
      }
      for (const std::uint32_t start : starts) {
        for (const std::uint32_t stop : stops) {
          const bool is_in_order = pair.start != pair.stop || starts.size() == 1 || start < stop;
          if (!is_in_order ||
              !is_named_by(sites, sequence.places[start].site, sequence.places[stop].site, pair) ||
              pair_reads(sequence, start, stop, 1).pairs.empty()) {
            continue;
          }
          std::erase_if(candidates,
                        [&](const Candidate& other) { return other.start == start && other.stop == stop; });
          candidates.push_back({.start = start, .stop = stop, .backing = Backing::by_hand, .uses_gpu = true});
          is_found = true;
        }
      }
    }
    if (is_found) continue;
    draft.notices.push_back(
        {"pair-not-found",
         fmt::format("No thread read one clock at {} and then at {}, so they were not paired. "
                     "The JSON report lists the places under clock_sites.",
                     pair.start, pair.stop)});
  }
}

void add_readings(const Trace& trace, const ReadSequence& sequence, const ChosenPair& chosen,
                  const Timestamps& timestamps, Draft& draft) {
  const SiteId start_site = sequence.places[chosen.candidate->start].site;
  const SiteId stop_site = sequence.places[chosen.candidate->stop].site;
  const PairedReads paired = pair_reads(sequence, chosen.candidate->start, chosen.candidate->stop);
  for (const ReadPair pair : paired.pairs) {
    const ClockRead start = trace.clock_reads[sequence.reads[pair.start].id];
    const ClockRead stop = trace.clock_reads[sequence.reads[pair.stop].id];
    Stopwatch& stopwatch = draft.add(
        {StopwatchKind::host, trace.threads[sequence.thread].process, start_site, stop_site, sequence.clock},
        {.value = std::clamp(stop.value - start.value, earliest_time - Time{}, latest_time - Time{}),
         .window = {start.time, stop.time},
         .start_bounds = {start.time, start.time},
         .thread = sequence.thread,
         .start = sequence.reads[pair.start].id,
         .stop = sequence.reads[pair.stop].id,
         .first_call = sequence.reads[pair.start].next_call,
         .end_call = sequence.reads[pair.stop].next_call});
    stopwatch.start.site = start_site;
    stopwatch.stop.site = stop_site;
    stopwatch.whole_program = paired.shares_start;
    // Whole seconds mostly seed random numbers, and a time of day dates a log.
    const bool may_be_logged = trace.clocks[sequence.clock].kind == ClockKind::settable &&
                               chosen.candidate->backing == Backing::none && !chosen.candidate->is_waited &&
                               timestamps.has_second_of(start.value) && timestamps.has_second_of(stop.value);
    const bool is_calendar = trace.clocks[sequence.clock].step >= 1s &&
                             chosen.candidate->backing < Backing::printed && stop.time - start.time < 10s;
    stopwatch.confidence =
        std::min(stopwatch.confidence, is_calendar || may_be_logged ? Confidence::low : chosen.confidence);
  }
}

void list_clock_sites(const Trace& trace, const Sites& sites, const std::vector<Reader>& readers,
                      Draft& draft) {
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
      const auto [entry, is_new] =
          known.try_emplace({location.text(), sequence.clock}, draft.clock_sites.size());
      if (is_new)
        draft.clock_sites.push_back({location, sites.timer_name(place.site, trace.clocks[sequence.clock])});
      draft.clock_sites[entry->second].reads += place.reads.size();
    }
  }
}

}  // namespace

void collect_host_readings(Draft& draft, const numbers::OutputNumbers& output, const Overrides& options) {
  const work::RunIndex& index = draft.index;
  const Sites& sites = draft.sites;
  const Trace& trace = index.trace();
  const Timestamps timestamps(output);
  std::vector<Reader> readers;
  for (ReadSequence& sequence : read_sequences(trace, sites, index.calls())) {
    std::vector<bool> is_timestamp;
    for (const ReadSequence::Place& place : sequence.places) {
      is_timestamp.push_back(
          timestamps.has_exactly(trace.clock_reads[sequence.reads[place.reads.front()].id].value));
    }
    std::vector<Candidate> candidates = candidates_of(index, sites, sequence, is_timestamp);
    readers.push_back({std::move(sequence), std::move(candidates)});
  }
  back_by_output(index, output, draft, readers);
  apply_options(sites, options, readers, draft);
  list_clock_sites(trace, sites, readers, draft);

  std::vector<bool> was_unpaired(options.unpair.size());
  for (const auto& [sequence, candidates] : readers) {
    for (const ChosenPair& chosen : choose_pairs(sequence, candidates)) {
      if (sequence.places[chosen.candidate->stop].is_polling && chosen.candidate->backing != Backing::by_hand)
        continue;
      bool is_refused = false;
      for (std::size_t at = 0; at < options.unpair.size(); ++at) {
        if (is_named_by(sites, sequence.places[chosen.candidate->start].site,
                        sequence.places[chosen.candidate->stop].site, options.unpair[at])) {
          was_unpaired[at] = is_refused = true;
        }
      }
      if (!is_refused) add_readings(trace, sequence, chosen, timestamps, draft);
    }
  }
  for (std::size_t at = 0; at < options.unpair.size(); ++at) {
    if (was_unpaired[at]) continue;
    draft.notices.push_back(
        {"pair-not-found", fmt::format("No stopwatch runs from {} to {}, so there was none to unpair.",
                                       options.unpair[at].start, options.unpair[at].stop)});
  }
}

}  // namespace truelap::spans
