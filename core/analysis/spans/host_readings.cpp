#include "core/analysis/spans/host_readings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/spans/choose_pairs.h"
#include "core/analysis/spans/manual_pairs.h"

namespace truelap::spans {
namespace {

/// A host function runs when the work ahead of it is done. What was submitted behind it is not what it times.
void end_at_host_function(const work::RunIndex& index, Reading& reading) {
  const work::Submissions& submitted = *index.submitted_by(reading.thread);
  const auto holds =
      index.calls().between(work::CallList::holds, reading.thread, reading.first_call, reading.end_call);
  const std::uint32_t passed = first_where(0, holds.size(), [&](std::size_t at) {
    return submitted.totals(submitted.of_calls(reading.first_call, holds[at])).extent.end >
           reading.window.end;
  });
  reading.stops_in_host_function = passed > 0;
  if (reading.stops_in_host_function) reading.end_call = holds[passed - 1] + 1;
}

/// It is mostly taken again from the same start with no new work since: a loop waits, and watches for a
/// timeout.
bool is_polled(const work::RunIndex& index, const HostPair& pair) {
  const Trace& trace = index.trace();
  constexpr std::size_t enough = 256;  // A loop that polls does so from its start.
  const std::size_t sample = std::min(pair.reads.size(), enough);
  std::size_t repeats = 0;
  for (std::size_t at = 1; at < sample; ++at) {
    if (pair.reads[at].first != pair.reads[at - 1].first) continue;
    const CallId end = work::first_call_from(trace, trace.clock_reads[pair.reads[at].second].time);
    CallId call = work::first_call_from(trace, trace.clock_reads[pair.reads[at - 1].second].time);
    while (call < end && queries(trace.kind_of_call(call))) ++call;
    repeats += call == end;
  }
  return 2 * repeats >= sample;
}

/// `part` tells it from the draft's other pairs.
void add_readings(Draft& draft, const HostPair& pair, std::uint32_t part) {
  const Trace& trace = draft.index.trace();
  Stopwatch* stopwatch = nullptr;
  std::size_t repeated_starts = 0;
  ClockReadId last_start = no_id;
  CallId first_call = 0, end_call = 0;
  for (const auto& [start_id, stop_id] : pair.reads) {
    const ClockRead start = trace.clock_reads[start_id], stop = trace.clock_reads[stop_id];
    repeated_starts += std::exchange(last_start, start_id) == start_id;
    first_call = work::first_call_from(trace, start.time, first_call);
    end_call = work::first_call_from(trace, stop.time, end_call);
    Reading reading{
        .value = std::clamp(stop.value - start.value, earliest_time - Time{}, latest_time - Time{}),
        .window = {start.time, stop.time},
        .start_bounds = {start.time, start.time},
        .thread = start.thread,
        .start = start_id,
        .stop = stop_id,
        .first_call = first_call,
        .end_call = end_call};
    if (stop.thread != start.thread) end_at_host_function(draft.index, reading);
    stopwatch = &draft.add(
        {StopwatchKind::host, trace.threads[start.thread].process, pair.start, pair.stop, start.clock, part},
        reading);
  }
  if (stopwatch == nullptr) return;
  stopwatch->start.site = pair.start;
  stopwatch->stop.site = pair.stop;
  stopwatch->asked_at = pair.asked_at;
  stopwatch->pairing = pair.pairing;
  stopwatch->confidence = std::min(stopwatch->confidence, pair.confidence);
  stopwatch->whole_program = 2 * repeated_starts >= pair.reads.size();
}

HostPair pair_of(const Trace& trace, const ReadSequence& sequence, const ChosenPair& chosen,
                 const Timestamps& timestamps, bool prints_numbers) {
  const Candidate& candidate = *chosen.candidate;
  HostPair pair{.start = sequence.places[candidate.start].site,
                .stop = sequence.places[candidate.stop].site,
                .pairing = candidate.backing == Backing::by_hand   ? Pairing::manual
                           : candidate.backing == Backing::printed ? Pairing::printed
                                                                   : Pairing::inferred,
                .confidence = chosen.confidence};
  for (const ReadPair reads : pair_reads(sequence, candidate.start, candidate.stop).pairs)
    pair.reads.emplace_back(sequence.reads[reads.start].id, sequence.reads[reads.stop].id);
  if (pair.pairing != Pairing::inferred || pair.reads.empty()) return pair;

  const HostClock& clock = trace.clocks[sequence.clock];
  const ClockRead start = trace.clock_reads[pair.reads.front().first],
                  stop = trace.clock_reads[pair.reads.front().second];
  // Nobody times less than this in whole seconds. Such reads seed random numbers.
  constexpr Duration least_in_seconds = 10s;
  if (clock.step >= 1s && stop.time - start.time < least_in_seconds) pair.reads.clear();
  // Starts without a stop and stops without a start are readings in flight together, whose order says
  // nothing.
  if (pair.reads.size() + 1 <
      std::min(sequence.places[candidate.start].reads.size(), sequence.places[candidate.stop].reads.size()))
    pair.confidence = Confidence::low;
  // With no sign of their difference, two stamps are as likely as a timer.
  if (trace.info.sought_subtractions && candidate.backing == Backing::none && !candidate.is_waited &&
      (clock.kind == ClockKind::settable || !prints_numbers))
    pair.confidence = Confidence::low;
  // A time of day dates a log.
  if (clock.kind == ClockKind::settable && candidate.backing == Backing::none && !candidate.is_waited &&
      timestamps.has_second_of(start.value) && timestamps.has_second_of(stop.value))
    pair.confidence = Confidence::low;
  return pair;
}

std::vector<Reader> readers_of(const Draft& draft, const Timestamps& timestamps) {
  const Trace& trace = draft.index.trace();
  std::vector<Reader> readers;
  for (ReadSequence& sequence : read_sequences(trace, draft.sites, draft.index.calls())) {
    std::vector<bool> is_timestamp;
    for (const ReadSequence::Place& place : sequence.places)
      is_timestamp.push_back(
          timestamps.has_exactly(trace.clock_reads[sequence.reads[place.reads.front()].id].value));
    std::vector<Candidate> candidates = candidates_of(draft.index, draft.sites, sequence, is_timestamp);
    readers.push_back({std::move(sequence), std::move(candidates)});
  }
  return readers;
}

}  // namespace

void collect_host_readings(Draft& draft, const numbers::OutputNumbers& output, const Overrides& overrides) {
  const Sites& sites = draft.sites;
  const Trace& trace = draft.index.trace();
  std::vector<bool> was_unpaired(overrides.unpair.size());
  const auto add = [&](const HostPair& pair, std::uint32_t part) {
    const auto names_it = [&](const SitePair& named) {
      return is_named_by(sites, pair.start, pair.stop, named);
    };
    const auto refusal = std::ranges::find_if(overrides.unpair, names_it);
    if (refusal != overrides.unpair.end()) {
      was_unpaired[refusal - overrides.unpair.begin()] = true;
    } else {
      add_readings(draft, pair, part);
    }
  };

  ObservedPairs observed = overrides.ignore_subtractions ? ObservedPairs{} : observed_pairs(trace, sites);
  std::erase_if(observed.pairs, [&draft](const HostPair& pair) { return is_polled(draft.index, pair); });
  for (std::uint32_t part = 0; part < observed.pairs.size(); ++part)
    add(std::exchange(observed.pairs[part], {}), part + 1);
  std::set<SiteId> observed_sites;
  for (const auto& [start, stop] : observed.sites) observed_sites.insert({start, stop});

  const Timestamps timestamps(output);
  std::vector<Reader> readers = readers_of(draft, timestamps);
  for (Reader& reader : readers) {
    std::erase_if(reader.candidates, [&](const Candidate& one) {
      return observed.sites.contains({sites.canonical(reader.sequence.places[one.start].site),
                                      sites.canonical(reader.sequence.places[one.stop].site)});
    });
  }
  back_by_output(draft.index, output, draft, readers);
  draft.clock_sites = clock_sites_of(trace, sites, readers);
  for (const SitePair& pair : overrides.pair) {
    const bool is_observed = std::ranges::any_of(
        observed.sites, [&](const auto& seen) { return is_named_by(sites, seen.first, seen.second, pair); });
    if (!is_observed && !add_manual_pair(sites, pair, readers))
      draft.notices.push_back(why_not_paired(draft, pair));
  }

  for (const auto& [sequence, candidates] : readers) {
    std::vector<bool> is_taken;
    for (const ReadSequence::Place& place : sequence.places)
      is_taken.push_back(observed_sites.contains(sites.canonical(place.site)));
    for (const ChosenPair& chosen : choose_pairs(sequence, candidates, std::move(is_taken))) {
      if (!sequence.places[chosen.candidate->stop].is_polling ||
          chosen.candidate->backing == Backing::by_hand)
        add(pair_of(trace, sequence, chosen, timestamps, !output.numbers.empty()), 0);
    }
  }

  for (std::size_t at = 0; at < overrides.unpair.size(); ++at) {
    if (was_unpaired[at]) continue;
    draft.notices.push_back(
        {"pair-not-found", fmt::format("No stopwatch runs from {} to {}, so there was none to unpair.",
                                       overrides.unpair[at].start, overrides.unpair[at].stop)});
  }
}

}  // namespace truelap::spans
