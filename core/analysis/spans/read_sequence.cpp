#include "core/analysis/spans/read_sequence.h"

#include <map>
#include <set>

namespace truelap::spans {
namespace {

bool submits_between(const ReadSequence& sequence, const work::CallLists& calls, std::uint32_t from,
                     std::uint32_t to) {
  return sequence.count(calls, work::CallList::launches, from, to) +
             sequence.count(calls, work::CallList::copies, from, to) >
         0;
}

template <class SiteOf>
void group_by(ReadSequence& sequence, SiteOf site_of) {
  std::map<SiteId, std::uint32_t> place_of;
  sequence.places.clear();
  for (std::uint32_t position = 0; position < sequence.reads.size(); ++position) {
    const SiteId site = site_of(position);
    const auto [place, is_new] = place_of.try_emplace(site, sequence.places.size());
    if (is_new) sequence.places.push_back({site});
    sequence.reads[position].place = place->second;
    sequence.places[place->second].reads.push_back(position);
  }
}

/// A macro puts its start and stop on one line: two raw sites that take turns, with nothing read between them
/// at the same depth. A loop that the compiler unrolled also has two, but another place's reads part them.
bool is_two_places(const Trace& trace, const ReadSequence& sequence, const ReadSequence::Place& place) {
  const auto raw = [&](std::size_t index) {
    return trace.clock_reads[sequence.reads[place.reads[index]].id].site;
  };
  if (place.reads.size() % 2 != 0 || raw(0) == raw(1)) return false;
  for (std::size_t index = 0; index < place.reads.size(); index += 2) {
    if (raw(index) != raw(0) || raw(index + 1) != raw(1)) return false;
    if (place.reads.size() > 2 && place.reads[index] + 1 != place.reads[index + 1]) return false;
  }
  return place.reads.size() > 2 || place.reads[0] + 1 == place.reads[1];
}

void find_places(const Trace& trace, const Sites& sites, const work::CallLists& calls,
                 ReadSequence& sequence) {
  const auto raw = [&](std::uint32_t position) {
    return trace.clock_reads[sequence.reads[position].id].site;
  };
  group_by(sequence, [&](std::uint32_t position) { return sites.canonical(raw(position)); });
  std::vector<bool> splits;
  for (const ReadSequence::Place& place : sequence.places)
    splits.push_back(is_two_places(trace, sequence, place));
  if (std::find(splits.begin(), splits.end(), true) != splits.end()) {
    group_by(sequence, [&](std::uint32_t position) {
      return splits[sequence.reads[position].place] ? raw(position) : sites.canonical(raw(position));
    });
  }

  for (ReadSequence::Place& place : sequence.places) {
    constexpr std::size_t enough_reads = 256;  // A loop that polls does so from its start.
    const std::size_t sample = std::min(place.reads.size(), enough_reads);
    std::size_t repeats = 0;
    for (std::size_t index = 1; index < sample; ++index) {
      const std::uint32_t position = place.reads[index];
      repeats +=
          place.reads[index - 1] + 1 == position && !submits_between(sequence, calls, position - 1, position);
      place.is_polling |= trace.clock_reads[sequence.reads[position].id].skipped > 0;
    }
    place.is_polling |= repeats >= 2 && 2 * repeats > sample;
  }
}

}  // namespace

std::vector<ReadSequence> read_sequences(const Trace& trace, const Sites& sites,
                                         const work::CallLists& calls) {
  std::map<std::pair<ThreadId, ClockId>, ReadSequence> by_reader;
  std::vector<bool> reads_clocks(trace.threads.size());
  std::set<SiteId> used_otherwise;
  trace.clock_reads.scan<&ClockRead::site, &ClockRead::use>([&](ClockReadId, const ClockRead& read) {
    if (read.use != ReadUse::unknown) used_otherwise.insert(sites.canonical(read.site));
  });
  CallId next_call = 0;
  for (ClockReadId id = 0; id < trace.clock_reads.size(); ++id) {
    const ClockRead read = trace.clock_reads[id];
    if (sites.origin_of_read(read.site) > Origin::timing_library ||
        used_otherwise.contains(sites.canonical(read.site)))
      continue;
    next_call = work::first_call_from(trace, read.time, next_call - (next_call > 0));
    by_reader[{read.thread, read.clock}].reads.push_back({id, next_call});
    reads_clocks[read.thread] = true;
  }

  std::vector<std::vector<ThreadId>> silent(trace.processes.size());
  for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
    const bool submits = !calls.all(work::CallList::launches, thread).empty() ||
                         !calls.all(work::CallList::copies, thread).empty();
    if (submits && !reads_clocks[thread]) silent[trace.threads[thread].process].push_back(thread);
  }

  std::vector<ReadSequence> sequences;
  for (auto& [reader, sequence] : by_reader) {
    std::tie(sequence.thread, sequence.clock) = reader;
    sequence.is_time_of_day = trace.clocks[sequence.clock].kind == ClockKind::settable;

    sequence.workers = silent[trace.threads[sequence.thread].process];
    sequence.workers.push_back(sequence.thread);
    find_places(trace, sites, calls, sequence);
    sequences.push_back(std::move(sequence));
  }
  return sequences;
}

PairedReads pair_reads(const ReadSequence& sequence, std::uint32_t start, std::uint32_t stop,
                       std::size_t limit) {
  const std::vector<std::uint32_t>& starts = sequence.places[start].reads;
  const std::vector<std::uint32_t>& stops = sequence.places[stop].reads;
  PairedReads result;
  std::size_t fresh = 0;
  auto after = starts.begin();
  auto end = std::upper_bound(stops.begin(), stops.end(), starts.front());
  for (; end != stops.end() && result.pairs.size() < limit; ++end) {
    after = after != starts.end() && *after < *end && (after + 1 == starts.end() || after[1] >= *end)
                ? after + 1
                : std::lower_bound(after, starts.end(), *end);
    fresh += result.pairs.empty() || result.pairs.back().start != after[-1];
    result.pairs.push_back({after[-1], *end});
  }
  result.shares_start = 2 * fresh <= result.pairs.size() && fresh < result.pairs.size();
  if (!result.shares_start) {
    const auto same_start = [](ReadPair a, ReadPair b) { return a.start == b.start; };
    result.pairs.erase(std::unique(result.pairs.begin(), result.pairs.end(), same_start), result.pairs.end());
  }
  return result;
}

}  // namespace truelap::spans
