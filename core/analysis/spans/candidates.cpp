#include "core/analysis/spans/candidates.h"

#include <algorithm>
#include <map>
#include <set>

namespace truelap::spans {
namespace {

using work::CallList;

/// A stop is looked for among this many places after its start. The first place of all is tried with each.
constexpr std::size_t recent_places = 32;
/// A loop's later rounds are like its first.
constexpr std::size_t sampled_readings = 32;

// The model. One point is about one reason to believe in a pair.
constexpr double for_kernels = 3;       ///< They are what people time.
constexpr double for_other_work = 1.5;  ///< Copies, a wait, or a stretch of the host's own.
constexpr double for_waiting = 1;       ///< Most authors know to.
constexpr double for_neighbours = 1.2;  ///< Most timers hold no other.
constexpr double for_alike = 0.7;       ///< A start and its stop are written the same way...
constexpr double against_unlike = 1;    ///< ...and a log line's stamp is not.
constexpr double against_uneven = 2.5;  ///< Each start has one stop.
constexpr double for_maybe_printed = 2, for_hinted = 0.75;

/// With less than this between two reads, they are one moment: a stop and the next start.
constexpr Duration least_host_work = 200us;

class Scorer {
 public:
  Scorer(const work::RunIndex& index, const Sites& sites, const ReadSequence& sequence)
      : index_(index), sites_(sites), sequence_(sequence) {
    std::map<std::pair<std::string, std::uint64_t>, std::uint32_t> first_places;
    for (const ReadSequence::Place& place : sequence.places) {
      const Location reader = sites.innermost(place.site);
      const auto at = static_cast<std::uint32_t>(debuts_.size());
      debuts_.push_back(
          first_places.try_emplace({reader.text(), reader.line == 0 ? reader.offset : 0}, at).first->second);
    }
  }

  Candidate operator()(std::uint32_t start, std::uint32_t stop) const {
    Candidate candidate{start, stop};
    const PairedReads sample = pair_reads(sequence_, start, stop, sampled_readings);
    if (sample.pairs.empty()) return candidate;
    const auto mostly = [&sample](auto holds) {
      return 2 * std::ranges::count_if(sample.pairs, holds) >= std::ssize(sample.pairs);
    };
    const auto has = [&](CallList list) {
      return mostly(
          [&](ReadPair pair) { return sequence_.count(index_.calls(), list, pair.start, pair.stop) > 0; });
    };
    const bool launches = has(CallList::launches);
    candidate.work = {work_before(sample.pairs.front().start), work_before(sample.pairs.front().stop)};
    candidate.uses_gpu = launches || has(CallList::copies) || has(CallList::waits);
    candidate.is_waited = mostly([this](ReadPair pair) { return is_waited(pair); });
    candidate.is_adjacent = mostly([](ReadPair pair) { return pair.start + 1 == pair.stop; });
    candidate.is_alike = are_alike(start, stop);
    const bool times_the_host = candidate.is_adjacent && mostly([this](ReadPair pair) {
                                  return time_at(pair.stop) - time_at(pair.start) > least_host_work;
                                });

    candidate.is_one_moment = candidate.is_adjacent && !candidate.uses_gpu && !times_the_host;

    const ReadSequence::Place &first = sequence_.places[start], &second = sequence_.places[stop];
    // The start of a busy-wait belongs to its loop, which keeps it from pairing with a real stopwatch's read.
    const bool opens_busy_wait = second.is_polling && !first.is_polling && candidate.is_alike &&
                                 !candidate.uses_gpu &&
                                 sample.pairs.front().start + 1 == sample.pairs.front().stop;
    if (opens_busy_wait) candidate.score = for_other_work + for_alike;
    if (start == stop || sample.shares_start || first.is_polling || second.is_polling ||
        is_reversed(start, stop) || is_overwritten(sample.pairs.front()))
      return candidate;

    const auto [fewer, more] = std::minmax({first.reads.size(), second.reads.size()});
    constexpr std::size_t odd_parts = 5;  // A loop may be left early, or entered once more.
    candidate.score = (launches                               ? for_kernels
                       : candidate.uses_gpu || times_the_host ? for_other_work
                                                              : 0) +
                      candidate.is_waited * for_waiting + candidate.is_adjacent * for_neighbours +
                      (candidate.is_alike ? for_alike : -against_unlike) -
                      (odd_parts * (more - fewer) > more) * against_uneven;
    return candidate;
  }

 private:
  Time time_at(std::uint32_t position) const {
    return index_.trace().clock_reads[sequence_.reads[position].id].time;
  }

  std::size_t work_before(std::uint32_t position) const {
    std::size_t total = 0;
    for (const CallList list : {CallList::launches, CallList::copies, CallList::waits})
      total += sequence_.count(index_.calls(), list, 0, position);
    return total;
  }

  /// Whether the last submission before the stop had been waited for by then.
  bool is_waited(ReadPair pair) const {
    const Trace& trace = index_.trace();
    const auto last = [&](CallList list) {
      CallId end = 0;
      for (const ThreadId thread : sequence_.workers) {
        const auto calls = index_.calls().between(list, thread, sequence_.reads[pair.start].next_call,
                                                  sequence_.reads[pair.stop].next_call);
        if (!calls.empty()) end = std::max(end, calls.back() + 1);
      }
      return end;
    };
    const CallId submitted = std::max(last(CallList::launches), last(CallList::copies));
    if (last(CallList::waits) > submitted) return true;
    return submitted > 0 && index_.order().known_done(trace.threads[sequence_.thread].process,
                                                      time_at(pair.stop)) > trace.calls[submitted - 1].start;
  }

  /// Both are equally far below the function that they share. If one function reads both at two lines, that
  /// is the one they share, and they are not from two calls of it.
  bool are_alike(std::uint32_t start, std::uint32_t stop) const {
    const SiteId first = sequence_.places[start].site, second = sequence_.places[stop].site;
    const std::size_t depth = sites_.user_frames(first).size();
    const Location a = sites_.innermost(first), b = sites_.innermost(second);
    const bool spans_two_calls =
        a.function == b.function && a.text() != b.text() && sites_.shared_depth(first, second) + 1 < depth;
    return depth == sites_.user_frames(second).size() && !spans_two_calls;
  }

  /// A timer's starting line runs before its stopping line has ever run. The other way round, below two
  /// different callers, is one use's stop and the next one's start.
  bool is_reversed(std::uint32_t start, std::uint32_t stop) const {
    return debuts_[start] > debuts_[stop] && are_in_helpers(start, stop);
  }

  /// A timer's constructor reads the clock, and its start then reads it again.
  bool is_overwritten(ReadPair pair) const {
    const std::uint32_t first = sequence_.reads[pair.start].place,
                        next = sequence_.reads[pair.start + 1].place;
    return pair.start + 1 < pair.stop && debuts_[first] != debuts_[next] && are_in_helpers(first, next) &&
           work_before(pair.start) == work_before(pair.start + 1) &&
           time_at(pair.start + 1) - time_at(pair.start) < least_host_work;
  }

  bool are_in_helpers(std::uint32_t one, std::uint32_t other) const {
    const SiteId first = sequence_.places[one].site, second = sequence_.places[other].site;
    const std::size_t below = sites_.shared_depth(first, second) + 1;
    return below < sites_.user_frames(first).size() && below < sites_.user_frames(second).size();
  }

  const work::RunIndex& index_;
  const Sites& sites_;
  const ReadSequence& sequence_;
  std::vector<std::uint32_t> debuts_;  ///< For each place, the first with the same innermost line.
};

}  // namespace

double Candidate::worth() const {
  return score + (backing == Backing::maybe_printed ? for_maybe_printed
                  : backing == Backing::hinted      ? for_hinted
                                                    : 0);
}

std::vector<Candidate> candidates_of(const work::RunIndex& index, const Sites& sites,
                                     const ReadSequence& sequence, const std::vector<bool>& is_timestamp) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
  std::vector<std::uint32_t> recent;
  std::vector<std::uint32_t> seen(sequence.places.size());
  for (const ReadSequence::Read& read : sequence.reads) {
    // A place's second read shows which places come before it round the loop.
    if (++seen[read.place] <= 2 && !recent.empty()) {
      for (const std::uint32_t earlier : recent) pairs.emplace(earlier, read.place);
      pairs.emplace(0, read.place);
    }
    std::erase(recent, read.place);
    if (recent.size() == recent_places) recent.erase(recent.begin());
    recent.push_back(read.place);
  }

  const Scorer score(index, sites, sequence);
  std::vector<Candidate> candidates;
  candidates.reserve(pairs.size());
  for (const auto& [start, stop] : pairs) {
    candidates.push_back(score(start, stop));
    if (is_timestamp[start] || is_timestamp[stop]) candidates.back().score = 0;
  }
  return candidates;
}

}  // namespace truelap::spans
