// An operation that occurs once a step cuts the sequence into rounds that are alike. Loops nest, so several
// do: the step is the innermost of them that is no detail of the next.
#include "core/analysis/steps/steps.h"

#include <map>
#include <set>
#include <unordered_map>

#include <utility>
#include "core/statistics/quantile.h"

namespace truelap::steps {
namespace {

/// With fewer rounds, none is typical.
constexpr std::size_t fewest_rounds = 3;
/// Each is one pass over its rounds. Those that most kernels agree on are tried.
constexpr std::size_t most_rhythms = 48;
/// Rounds are alike if their operations differ in number by at most one part in this many.
constexpr std::uint32_t alike_parts = 4;
/// Counts within this factor are one loop, some of whose kernels also ran before or after it.
constexpr double same_loop = 1.5;
/// A loop of up to this many rounds, as in gradient accumulation, is part of the step round it.
constexpr std::size_t most_inner_rounds = 8;
/// So is a loop of fewer different kernels than this.
constexpr std::size_t fewest_kinds = 3;
/// And so is one of up to this many rounds that are shorter than this, as layers and sweeps are.
constexpr std::size_t most_short_rounds = 64;
constexpr Duration short_round = 1ms;
/// A loop that holds less of the program than this, beside the one that holds most, is only a phase of the
/// step.
constexpr double least_share = 0.75;
/// And if none holds this much, the program has no step.
constexpr double least_share_of_all = 0.25;
/// A step is slow from this multiple of the median, and by more than a busy machine's jitter.
constexpr double slow_factor = 1.5;
constexpr Duration jitter = 200us;

/// Warm-up is over within this many steps, or a tenth of them. A longer stall is the program's own.
constexpr std::size_t most_warm_up_steps = 10;

struct Rhythm {
  std::vector<std::uint32_t> starts;  ///< Positions in the order of submission.
  work::Positions usual;              ///< A round of the median size.
  std::uint32_t explained = 0;        ///< The operations in rounds like that one.
};

/// The slow steps that matter are those that hold most of the extra time, and any of a like size.
void set_odd_ones_apart(std::vector<Step>& steps, Duration median) {
  constexpr int like_factor = 4;
  std::vector<Duration> extras;
  Duration half{};
  for (const Step& step : steps) {
    if (step.pace == Pace::slow) half += extras.emplace_back(step.interval.length() - median) / 2;
  }
  std::ranges::sort(extras, std::greater());
  const auto middle =
      std::ranges::find_if(extras, [&half](Duration extra) { return (half -= extra) <= 0ns; });
  const auto is_odd = [&](Duration extra) { return like_factor * extra < *middle; };
  Duration of_odd{}, of_all{};
  for (const Duration extra : extras) {
    of_all += extra;
    if (is_odd(extra)) of_odd += extra;
  }
  // Odd steps are left out of the answer, which they must not be if they are much of it.
  constexpr int least_part_that_matters = 4;
  if (least_part_that_matters * of_odd > of_all) return;
  for (Step& step : steps) {
    if (step.pace == Pace::slow && is_odd(step.interval.length() - median)) step.pace = Pace::odd;
  }
}

class StepFinder {
 public:
  StepFinder(const Trace& trace, const spans::Sites& sites, const work::Submissions& work)
      : trace_(trace), sites_(sites), work_(work), size_(std::min(work.size(), most_operations)) {}

  std::vector<Step> find() const {
    std::vector<Rhythm> all = rhythms();
    const std::optional<Rhythm> chosen = choose(all, size_);
    if (!chosen) return {};
    // A warm-up can launch more than the loop that it prepares for.
    const std::uint32_t end = chosen->starts.back();
    std::erase_if(all, [&](const Rhythm& one) {
      return one.starts.front() < end || !work_.is_kernel(work_[one.starts.front()]);
    });
    const std::optional<Rhythm> later = choose(all, size_ - end);
    return with_periods_joined(later && time_in(*later) > 2 * time_in(*chosen) ? *later : *chosen);
  }

 private:
  /// Among those of a stretch of `operations`.
  std::optional<Rhythm> choose(std::vector<Rhythm> all, std::uint32_t operations) const {
    std::uint32_t most = 0;
    for (const Rhythm& one : all) most = std::max(most, one.explained);
    std::erase_if(
        all, [most](const Rhythm& one) { return one.explained == 0 || one.explained < least_share * most; });
    if (all.empty() || most < least_share_of_all * operations) return std::nullopt;
    std::ranges::stable_sort(all, std::greater(), [](const Rhythm& one) { return one.starts.size(); });
    const Rhythm* chosen = &all.front();
    for (const Rhythm& outer : all) {
      const double ratio =
          static_cast<double>(chosen->starts.size()) / static_cast<double>(outer.starts.size());
      // Copies that come now and then, such as a checkpoint's, make no step of their own.
      const bool is_step = work_.is_kernel(work_[outer.usual.first]) &&
                           (ratio <= most_inner_rounds + 0.5 || is_detail(*chosen, outer, ratio));
      if (ratio < same_loop ? outer.explained > chosen->explained : is_step) chosen = &outer;
    }
    return *chosen;
  }

  Duration time_in(const Rhythm& rhythm) const {
    return work_[rhythm.starts.back()].start - work_[rhythm.starts.front()].start;
  }

  /// One launch in a short inner loop leaves no other kernel to mark the step, but the pause after that loop
  /// does.
  std::vector<Step> with_periods_joined(Rhythm rhythm) const {
    std::vector<Step> steps = steps_of(rhythm);
    const std::size_t period = period_of_slow_steps(steps);
    if (rhythm.usual.end - rhythm.usual.first > 1 || period == 0 || period > most_inner_rounds) return steps;
    // A round that waits for its launch is a step in itself.
    const Step& usual = *std::ranges::find(steps, Pace::typical, &Step::pace);
    for (CallId call = usual.first_call; call < usual.end_call; ++call) {
      if (waits(trace_.kind_of_call(call))) return steps;
    }
    const auto slow =
        static_cast<std::size_t>(std::ranges::find(steps, Pace::slow, &Step::pace) - steps.begin());
    const std::vector<std::uint32_t> all = std::exchange(rhythm.starts, {});
    for (std::size_t at = (slow + 1) % period; at < all.size(); at += period)
      rhythm.starts.push_back(all[at]);
    std::vector<Step> joined = steps_of(rhythm);
    return joined.empty() ? steps : joined;
  }

  SiteId site_at(std::uint32_t position) const {
    return sites_.canonical(trace_.calls[work_[position].call].site);
  }
  /// Shapes are left out, since they drift in decoding.
  std::uint64_t kind_at(std::uint32_t position) const {
    return std::uint64_t{trace_.works[work_[position].work].name} << 32 | site_at(position);
  }

  std::vector<Rhythm> rhythms() const {
    std::unordered_map<std::uint64_t, std::pair<std::uint32_t, std::uint32_t>>
        kinds;  // First position, and count.
    for (std::uint32_t at = 0; at < size_; ++at) ++kinds.try_emplace(kind_at(at), at, 0).first->second.second;
    std::map<std::uint32_t, std::vector<std::uint32_t>> by_count;
    for (const auto& [kind, seen] : kinds) {
      if (seen.second > fewest_rounds) by_count[seen.second].push_back(seen.first);
    }
    std::vector<std::pair<std::size_t, std::uint32_t>> anchors;
    anchors.reserve(by_count.size());
    for (const auto& [count, firsts] : by_count) {
      const auto kernels_first = [this](std::uint32_t at) {
        return std::pair(!work_.is_kernel(work_[at]), at);
      };
      anchors.emplace_back(firsts.size(), std::ranges::min(firsts, {}, kernels_first));
    }
    std::ranges::sort(anchors, std::greater());
    std::vector<Rhythm> all(std::min(anchors.size(), most_rhythms));
    std::unordered_map<std::uint64_t, Rhythm*> by_kind;
    for (std::size_t at = 0; at < all.size(); ++at) by_kind[kind_at(anchors[at].second)] = &all[at];
    for (std::uint32_t at = 0; at < size_; ++at) {
      if (const auto found = by_kind.find(kind_at(at)); found != by_kind.end())
        found->second->starts.push_back(at);
    }
    for (Rhythm& one : all) measure(one);
    return all;
  }

  static void measure(Rhythm& rhythm) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> rounds;  // Size, and start.
    for (std::size_t at = 1; at < rhythm.starts.size(); ++at)
      rounds.emplace_back(rhythm.starts[at] - rhythm.starts[at - 1], rhythm.starts[at - 1]);
    const auto [usual, start] = statistics::quantile(rounds, 50);
    rhythm.usual = {start, start + usual};
    for (const auto& round : rounds) {
      if (alike_parts * (std::max(round.first, usual) - std::min(round.first, usual)) <= usual)
        rhythm.explained += round.first;
    }
  }

  /// How many calls of a PyTorch module are on every stack of a round.
  std::size_t module_depth(work::Positions round) const {
    std::size_t least = SIZE_MAX;
    for (std::uint32_t at = round.first; at < round.end && least > 0; ++at) {
      const SiteId site = site_at(at);
      const auto is_module = [this](FrameId id) {
        return trace_.frames[id].file.ends_with("torch/nn/modules/module.py");
      };
      least = std::min<std::size_t>(
          least, site == no_id ? 0 : std::ranges::count_if(trace_.sites[site].frames, is_module));
    }
    return least;
  }

  /// A row of like kernels, or the layers of a model.
  bool is_detail(const Rhythm& inner, const Rhythm& outer, double ratio) const {
    if (ratio <= most_short_rounds &&
        work_[inner.usual.end].start - work_[inner.usual.first].start < short_round)
      return true;
    std::set<std::uint64_t> kinds;
    for (std::uint32_t at = inner.usual.first; at < inner.usual.end && kinds.size() < fewest_kinds; ++at)
      kinds.insert(kind_at(at));
    return kinds.size() < fewest_kinds || module_depth(inner.usual) > module_depth(outer.usual);
  }

  std::vector<Step> steps_of(const Rhythm& rhythm) const {
    std::vector<Step> steps;
    Operation first = work_[rhythm.starts.front()];
    for (const std::uint32_t position : rhythm.starts) {
      const Operation next = work_[position];
      if (next.call == first.call || next.start <= first.start) continue;
      steps.push_back({{first.start, next.start}, first.call, next.call});
      first = next;
    }
    if (steps.size() < fewest_rounds) return {};
    std::vector<Duration> lengths;
    lengths.reserve(steps.size());
    for (const Step& step : steps) lengths.push_back(step.interval.length());
    const Duration median = statistics::quantile(lengths, 50);
    for (Step& step : steps) {
      const Duration length = step.interval.length();
      if (length > slow_factor * median && length > median + jitter) step.pace = Pace::slow;
    }
    const auto early =
        static_cast<std::size_t>(std::ranges::find(steps, Pace::typical, &Step::pace) - steps.begin());
    const bool is_warm_up = early <= std::max(most_warm_up_steps, steps.size() / most_warm_up_steps);
    for (Step& step : std::span(steps).first(is_warm_up ? early : 1)) step.pace = Pace::warm_up;
    for (const Gap& gap : trace_.gaps) {
      if (gap.kind != GapKind::paused) continue;
      auto at = std::ranges::partition_point(
          steps, [&](const Step& step) { return step.interval.end <= gap.interval.start; });
      // It is slow by whatever was not recorded. Work that was queued as the gap began makes steps inside it.
      for (; at != steps.end() && at->interval.overlaps(gap.interval); ++at) {
        if (at->pace == Pace::slow) at->pace = Pace::odd;
      }
    }
    set_odd_ones_apart(steps, median);
    return steps;
  }

  const Trace& trace_;
  const spans::Sites& sites_;
  const work::Submissions& work_;
  std::uint32_t size_;
};

}  // namespace

std::vector<Step> find_steps(const Trace& trace, const spans::Sites& sites, const work::Submissions& work) {
  return StepFinder(trace, sites, work).find();
}

std::size_t period_of_slow_steps(const std::vector<Step>& steps) {
  std::map<std::size_t, std::size_t> distances;
  std::size_t slow = 0, last = 0;
  for (std::size_t at = 0; at < steps.size(); ++at) {
    if (steps[at].pace != Pace::slow) continue;
    if (slow++ > 0) ++distances[at - last];
    last = at;
  }
  for (const auto& [distance, count] : distances) {
    // One stray slow step breaks two distances.
    if (distance > 1 && count >= 2 && 3 * count >= 2 * (slow - 1) && (slow + 1) * distance >= steps.size())
      return distance;
  }
  return 0;
}

}  // namespace truelap::steps
