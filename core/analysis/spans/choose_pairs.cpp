#include "core/analysis/spans/choose_pairs.h"

#include <map>

namespace truelap::spans {
namespace {

/// The search is cubic in the places, so more are taken in turns.
constexpr std::uint32_t most_places_at_once = 256;
/// More than any one of the lesser reasons for a pair is worth.
constexpr double clear_margin = 1.5;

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
              cell(from, last->start).total + cell(last->start + 1, to - 1).total + last->worth();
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

class Chooser {
 public:
  Chooser(const ReadSequence& sequence, const std::vector<Candidate>& candidates, std::vector<bool> is_taken)
      : sequence_(sequence),
        candidates_(candidates),
        is_taken_(std::move(is_taken)),
        by_stop_(is_taken_.size()) {
    for (const Candidate& candidate : candidates) by_stop_[candidate.stop].push_back(&candidate);
  }

  std::vector<ChosenPair> choose() && {
    for (const Candidate& candidate : candidates_) {
      if (candidate.backing >= Backing::printed) take(candidate, Confidence::high);
    }
    choose_brackets();
    choose_left_over();
    return std::move(chosen_);
  }

 private:
  void take(const Candidate& candidate, Confidence confidence) {
    chosen_.push_back({&candidate, confidence});
    is_taken_[candidate.start] = is_taken_[candidate.stop] = true;
  }

  const Candidate* find(std::uint32_t start, std::uint32_t stop) const {
    const auto found = std::ranges::find(by_stop_[stop], start, &Candidate::start);
    return found == by_stop_[stop].end() ? nullptr : *found;
  }

  std::size_t reads_at(std::uint32_t place) const { return sequence_.places[place].reads.size(); }

  /// A loop that ends "report(now() - t); t = now()" restarts its clock for the next round, and a read just
  /// ahead of the loop starts the first. Returns the loop's first place, or no_id if `place` is no such
  /// restart.
  std::uint32_t loop_restarted_by(std::uint32_t place) const {
    constexpr std::uint32_t most_laps = 2;  // With more reads in the loop, they may as well time each other.
    const Candidate* hand_over = find(place - 1, place);
    if (reads_at(place) <= 2 || hand_over == nullptr || !hand_over->is_one_moment || !hand_over->is_alike ||
        hand_over->backing > Backing::hinted)
      return no_id;
    const std::uint32_t first = sequence_.reads[sequence_.places[place].reads.front() + 1].place;
    if (first == 0 || first >= place || place - first > most_laps || reads_at(first - 1) >= reads_at(first))
      return no_id;
    const Candidate* opening = find(first - 1, first);
    return opening != nullptr && opening->is_alike ? first : no_id;
  }

  void choose_brackets() {
    const auto places = static_cast<std::uint32_t>(is_taken_.size());
    for (std::uint32_t restart = 2; restart < places; ++restart) {
      const std::uint32_t first = loop_restarted_by(restart);
      for (std::uint32_t stop = first; stop < restart; ++stop) {
        const Candidate* lap = find(restart, stop);
        if (lap == nullptr || is_taken_[stop] || !lap->is_alike || reads_at(stop) != reads_at(restart))
          continue;
        take(*lap, stop + 1 == restart || lap->is_waited ? Confidence::medium : Confidence::low);
        is_taken_[first - 1] = true;
      }
    }

    Brackets::ByStop open(places);
    for (const Candidate& one : candidates_) {
      if (one.start < one.stop && one.score > 0 && !is_taken_[one.start] && !is_taken_[one.stop])
        open[one.stop].push_back(&one);
    }
    for (std::uint32_t first = 0; first < places; first += most_places_at_once) {
      const std::uint32_t end = std::min(places, first + most_places_at_once);
      Brackets best(open, first, end);
      std::vector<const Candidate*> pairs;
      best.list(first, end, pairs);
      for (const Candidate* pair : pairs) {
        const bool is_harmless = !pair->uses_gpu || (pair->is_waited && pair->is_alike);
        const bool is_likely =
            is_harmless || best.total() - Brackets(open, first, end, pair).total() >= clear_margin;
        take(*pair, is_likely ? Confidence::medium : Confidence::low);
      }
    }
  }

  /// A read that is left over stops what a neighbour started, or starts what a neighbour stops, as in "t0,
  /// work, t1, work, t2". Without a wait it gets no verdict, since t2 - t0 is as likely.
  void choose_left_over() {
    std::vector<const Candidate*> laps;
    for (const Candidate& one : candidates_) {
      const bool may_skip_wait = !sequence_.is_time_of_day && is_taken_[one.stop] && reads_at(one.stop) > 1;
      const bool is_lap = one.start + 1 == one.stop && one.is_adjacent && (one.is_waited || may_skip_wait);
      if (one.start < one.stop && one.score > 0 && one.uses_gpu && one.is_alike &&
          reads_at(one.start) == reads_at(one.stop) && (is_lap || one.backing != Backing::none))
        laps.push_back(&one);
    }
    std::ranges::stable_sort(laps, std::greater(),
                             [](const Candidate* one) { return std::pair(one->backing, one->score); });
    for (const Candidate* lap : laps) {
      const auto continues = [lap](const ChosenPair& other) {
        return other.candidate->stop == lap->start || other.candidate->start == lap->stop;
      };
      if (is_taken_[lap->start] == is_taken_[lap->stop] ||
          (lap->backing == Backing::none && std::ranges::none_of(chosen_, continues)))
        continue;
      take(*lap, lap->is_waited ? Confidence::medium : Confidence::low);
    }
  }

  const ReadSequence& sequence_;
  const std::vector<Candidate>& candidates_;
  std::vector<bool> is_taken_;
  Brackets::ByStop by_stop_;
  std::vector<ChosenPair> chosen_;
};

}  // namespace

std::vector<ChosenPair> choose_pairs(const ReadSequence& sequence, const std::vector<Candidate>& candidates,
                                     std::vector<bool> is_taken) {
  return Chooser(sequence, candidates, std::move(is_taken)).choose();
}

}  // namespace truelap::spans
