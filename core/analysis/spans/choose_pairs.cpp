#include "core/analysis/spans/choose_pairs.h"

#include <map>

namespace truelap::spans {
namespace {

constexpr std::uint32_t most_places_at_once = 256;
constexpr double clear_margin = 1.5;

double worth(const Candidate& candidate) {
  return candidate.score + (candidate.backing == Backing::maybe_printed ? 2
                            : candidate.backing == Backing::hinted      ? 0.75
                                                                        : 0);
}

/// The best pairs that nest and do not cross, among the places [first, end). O(places * candidates).
class Brackets {
 public:
  using ByStop = std::vector<std::vector<const Candidate*>>;

  /// Leaves out `without`, and all that time the same work.
  Brackets(const ByStop& by_stop, std::uint32_t first, std::uint32_t end, const Candidate* without = nullptr)
      : first_(first), end_(end), cells_(std::size_t{end - first + 1} * (end - first + 1)) {
    for (std::uint32_t to = first + 1; to <= end; ++to) {
      for (std::uint32_t from = first; from < to; ++from) {
        Cell best{cell(from, to - 1).total};
        for (const Candidate* last : by_stop[to - 1]) {
          if (last->start < from || (without != nullptr && last->work == without->work)) continue;
          const double total =
              cell(from, last->start).total + cell(last->start + 1, to - 1).total + worth(*last);
          if (total > best.total) best = {total, last};
        }
        cell(from, to) = best;
      }
    }
  }

  double total() { return cell(first_, end_).total; }

  void list(std::uint32_t from, std::uint32_t to, std::vector<const Candidate*>& pairs) {
    while (from < to) {
      const Candidate* last = cell(from, to--).last;
      if (last == nullptr) continue;
      pairs.push_back(last);
      list(last->start + 1, to, pairs);
      to = last->start;
    }
  }

 private:
  struct Cell {
    double total = 0;
    const Candidate* last = nullptr;  ///< The pair that ends at the range's last place.
  };
  Cell& cell(std::uint32_t from, std::uint32_t to) {
    return cells_[(to - first_) * (end_ - first_ + 1) + from - first_];
  }

  std::uint32_t first_, end_;
  std::vector<Cell> cells_;
};

void choose_brackets(const std::vector<Candidate>& candidates, const std::vector<bool>& is_taken,
                     std::vector<ChosenPair>& chosen) {
  const auto places = static_cast<std::uint32_t>(is_taken.size());
  Brackets::ByStop by_stop(places);
  for (const Candidate& candidate : candidates) {
    if (candidate.start < candidate.stop && candidate.score > 0 && !is_taken[candidate.start] &&
        !is_taken[candidate.stop]) {
      by_stop[candidate.stop].push_back(&candidate);
    }
  }
  for (std::uint32_t first = 0; first < places; first += most_places_at_once) {
    const std::uint32_t end = std::min(places, first + most_places_at_once);
    Brackets best(by_stop, first, end);
    std::vector<const Candidate*> pairs;
    best.list(first, end, pairs);
    for (const Candidate* pair : pairs) {
      const bool needs_margin = pair->uses_gpu && (!pair->is_waited || !pair->is_symmetric || pair->is_named);
      const double margin = needs_margin ? best.total() - Brackets(by_stop, first, end, pair).total() : 0;
      const bool is_likely =
          margin >= clear_margin || pair->is_named || (pair->is_waited && pair->is_symmetric);
      const bool is_sure = margin >= 2 * clear_margin && (pair->is_named || pair->backing > Backing::hinted);
      chosen.push_back({pair, is_sure ? Confidence::high : is_likely ? Confidence::medium : Confidence::low});
    }
  }
}

/// A start may serve two stops, one of them printed with few digits.
void choose_second_stops(const std::vector<Candidate>& candidates, std::vector<bool>& is_taken,
                         std::vector<ChosenPair>& chosen) {
  std::vector<bool> is_start(is_taken.size()), is_stop(is_taken.size());
  for (const ChosenPair& pair : chosen)
    is_start[pair.candidate->start] = is_stop[pair.candidate->stop] = true;
  for (const Candidate& candidate : candidates) {
    if (candidate.backing == Backing::none || !candidate.is_waited || !candidate.is_symmetric ||
        !is_start[candidate.start] || is_start[candidate.stop] || is_stop[candidate.stop] ||
        is_taken[candidate.stop]) {
      continue;
    }
    chosen.push_back({&candidate, Confidence::medium});
    is_taken[candidate.stop] = true;
  }
}

/// With an odd read among others of its function, as in "t0, work, t1, work, t2", each neighbouring two are a
/// lap.
void choose_laps(const ReadSequence& sequence, const std::vector<Candidate>& candidates,
                 std::vector<bool> is_paired, std::vector<ChosenPair>& chosen) {
  const auto count = [&](std::uint32_t place) { return sequence.places[place].reads.size(); };
  std::vector<const Candidate*> lap_from(sequence.places.size());
  for (const Candidate& candidate : candidates) {
    if (candidate.start + 1 == candidate.stop && candidate.is_adjacent && candidate.is_symmetric &&
        candidate.score > 1 && count(candidate.start) == count(candidate.stop)) {
      lap_from[candidate.start] = &candidate;
    }
  }
  for (const ChosenPair& pair : chosen)
    is_paired[pair.candidate->start] = is_paired[pair.candidate->stop] = true;

  for (std::uint32_t first = 0, last = 0; first < lap_from.size(); first = ++last) {
    while (lap_from[last] != nullptr) ++last;
    if (std::all_of(is_paired.begin() + first, is_paired.begin() + last + 1, std::identity{})) continue;
    const auto is_inside = [&](const ChosenPair& pair) {
      return first <= pair.candidate->start && pair.candidate->stop <= last;
    };
    // What the program printed accounts for its stopwatches; a read that it leaves over may be anything.
    const bool is_explained = std::any_of(chosen.begin(), chosen.end(), [&](const ChosenPair& pair) {
      const auto is_among = [&](std::uint32_t place) { return first <= place && place <= last; };
      return (is_among(pair.candidate->start) || is_among(pair.candidate->stop)) &&
             pair.candidate->backing >= Backing::maybe_printed;
    });
    if (!is_explained) std::erase_if(chosen, is_inside);
    for (std::uint32_t place = first; place < last; ++place) {
      const Candidate* lap = lap_from[place];
      const bool follows_a_stop = std::any_of(chosen.begin(), chosen.end(),
                                              [&](auto& pair) { return pair.candidate->stop == place; });
      const bool is_last_lap = !is_paired[place + 1] && follows_a_stop && lap->is_waited && place + 1 == last;
      const bool is_hinted = lap->backing != Backing::none && !(is_paired[place] && is_paired[place + 1]);
      if (is_explained && !is_last_lap && !is_hinted) continue;
      // Logs are dated by the wall clock, and a check of a deadline comes last.
      const bool is_habit = sequence.is_monotonic && count(place) >= 3 && place + 1 < last;
      const bool is_likely = lap->is_waited || lap->backing != Backing::none || is_habit;
      chosen.push_back({lap, is_likely ? Confidence::medium : Confidence::low});
    }
  }
}

/// A loop that ends "report(now() - t); t = now()" restarts its clock for the next round, and another read
/// just ahead of the loop starts the first. Every other read in the loop then stops a span that began at the
/// restart.
void choose_restarts(const ReadSequence& sequence, const std::vector<Candidate>& candidates,
                     std::vector<bool>& is_taken, std::vector<ChosenPair>& chosen) {
  const auto reads = [&](std::uint32_t place) -> const auto& {
    return sequence.places[place].reads;
  };
  std::map<std::pair<std::uint32_t, std::uint32_t>, const Candidate*> by_places;
  for (const Candidate& candidate : candidates) by_places[{candidate.start, candidate.stop}] = &candidate;
  const auto find = [&](std::uint32_t start, std::uint32_t stop) {
    const auto known = by_places.find({start, stop});
    return known == by_places.end() ? nullptr : known->second;
  };
  for (std::uint32_t restart = 2; restart < sequence.places.size(); ++restart) {
    const Candidate* hand_over = find(restart - 1, restart);
    if (reads(restart).size() < 3 || hand_over == nullptr || !hand_over->is_back_to_back ||
        !hand_over->is_symmetric || hand_over->is_named || hand_over->backing > Backing::hinted) {
      continue;
    }
    const std::uint32_t first = sequence.reads[reads(restart).front() + 1].place;
    // With more reads in the loop, they may as well time each other.
    if (first == 0 || first >= restart || restart - first > 2 ||
        reads(first - 1).size() >= reads(first).size())
      continue;
    const Candidate* opening = find(first - 1, first);
    if (opening == nullptr || !opening->is_symmetric) continue;
    for (std::uint32_t stop = first; stop < restart; ++stop) {
      const Candidate* lap = find(restart, stop);
      if (lap == nullptr || is_taken[stop] || !lap->is_symmetric ||
          reads(stop).size() != reads(restart).size())
        continue;

      chosen.push_back({lap, stop + 1 == restart || lap->is_waited ? Confidence::medium : Confidence::low});
      is_taken[stop] = is_taken[restart] = is_taken[first - 1] = true;
    }
  }
}

}  // namespace

std::vector<ChosenPair> choose_pairs(const ReadSequence& sequence, const std::vector<Candidate>& candidates) {
  std::vector<ChosenPair> chosen;
  std::vector<bool> is_taken(sequence.places.size());
  for (const Candidate& candidate : candidates) {
    if (candidate.backing < Backing::printed) continue;
    chosen.push_back({&candidate, Confidence::high});
    is_taken[candidate.start] = is_taken[candidate.stop] = true;
  }
  choose_restarts(sequence, candidates, is_taken, chosen);
  choose_brackets(candidates, is_taken, chosen);
  if (std::any_of(chosen.begin(), chosen.end(),
                  [](auto& pair) { return pair.candidate->backing >= Backing::printed; })) {
    choose_second_stops(candidates, is_taken, chosen);
  }
  choose_laps(sequence, candidates, is_taken, chosen);
  return chosen;
}

}  // namespace truelap::spans
