#include "core/analysis/verdicts/verdicts.h"

#include <algorithm>

#include <fmt/format.h>
#include <map>
#include "core/analysis/verdicts/intent.h"
#include "core/analysis/verdicts/partners.h"
#include "core/analysis/verdicts/rules.h"
#include "core/statistics/quantile.h"

namespace truelap::verdicts {
namespace {

using ledgers::Term;
using spans::ReadingId;
using spans::StopwatchKind;

/// Noise can make a reading long, but it cannot make a stop skip its work, so one in this many suffices.
constexpr int skipping_parts = 10;
/// Any other verdict needs one reading in this many: more than a busy machine spoils.
constexpr int verdict_parts = 3;

bool is_broken(const ledgers::Reading& reading) {
  return reading.failed || reading.symptoms.failed_launch || reading.symptoms.fault;
}

/// Judges one stopwatch, and writes the judgements of its readings.
class StopwatchJudge {
 public:
  StopwatchJudge(const ledgers::Ledgers& ledgers, const KernelTimers& kernel_timers, Stopwatch stopwatch,
                 std::vector<Judgement>& judgements)
      : spans_(*ledgers.spans),
        calibration_(spans_.index->calibration()),
        readings_(ledgers.readings),
        times_kernels_(kernel_timers.include(stopwatch)),
        stopwatch_(std::move(stopwatch)),
        judgements_(judgements) {}

  Stopwatch judge() && {
    judge_readings();
    stopwatch_.verdict = steady_verdict(stopwatch_.readings);
    stopwatch_.typical = typical_of(stopwatch_.readings, stopwatch_.verdict);
    std::optional<std::pair<Verdict, double>> worst;
    for (Group& group : stopwatch_.groups) {
      group.verdict = steady_verdict(group.readings);
      group.typical = typical_of(group.readings, group.verdict);
      const ledgers::Reading typical = readings_[group.typical];
      // A group that is all first calls says nothing of the others' timer.
      if (!judgements_[group.typical].steady && group.verdict != Verdict::wrong) continue;
      const std::pair rank(group.verdict, std::abs(1.0 * ns(typical.value - typical.own.busy) /
                                                   ns(std::max(typical.value, 1ns))));
      if (worst && rank <= *worst) continue;
      worst = rank;
      stopwatch_.verdict = group.verdict;
      stopwatch_.typical = group.typical;
    }
    stopwatch_.doubt = stopwatch_.verdict == Verdict::unknown ? doubt_of(stopwatch_) : Doubt::none;
    return std::move(stopwatch_);
  }

 private:
  void judge_readings() {
    bool any_steady = false;
    stopwatch_.readings_with_ledger = 0;
    for (const ReadingId id : stopwatch_.readings) {
      const ledgers::Reading reading = readings_[id];
      Judgement& judged = judgements_[id];
      if (stopwatch_.confidence != spans::Confidence::low) judged.verdict = verdict_of(reading);
      // A launch that failed is wrong whatever the timer is for.
      const bool is_excused =
          stopwatch_.makes_no_claim() && (stopwatch_.kind == StopwatchKind::range || !is_broken(reading));
      if (judged.verdict == Verdict::wrong && is_excused) judged.verdict = Verdict::mixed;
      judged.is_hollow = times_kernels_ && reading.has_ledger() && reading.own.operations() == 0 &&
                         2 * (reading.ledger[Term::backlog] + reading.ledger[Term::foreign]) <= reading.value;
      if (judged.is_hollow && judged.verdict == Verdict::sound) judged.verdict = Verdict::mixed;
      judged.steady =
          !reading.symptoms.paused && reading.ledger[Term::setup] <= tolerance_of(calibration_, reading);
      any_steady |= judged.steady;
      stopwatch_.readings_with_ledger += reading.has_ledger();
    }
    for (const ReadingId id : stopwatch_.readings) judgements_[id].steady |= !any_steady;
    leave_out_last_moments();
  }

  /// A signal, which is how a server is stopped, costs the work of its last moments. That says nothing of a
  /// timer that was whole many times before.
  void leave_out_last_moments() {
    constexpr std::ptrdiff_t fewest_whole = 10;
    const auto& ids = stopwatch_.readings;
    const auto is_whole = [this](ReadingId id) { return readings_[id].has_ledger(); };
    const auto end = std::find_if(ids.rbegin(), ids.rend(), is_whole).base();
    counted_ = ids.size();
    if (!spans_.trace().info.signal || end - ids.begin() < std::max(fewest_whole, ids.end() - end)) return;
    counted_ = end - ids.begin();
    for (const ReadingId id : std::span(end, ids.end())) judgements_[id].steady = false;
  }

  bool differs_from_elapsed_time(const ledgers::Reading& reading) const {
    if (stopwatch_.kind != StopwatchKind::host) return false;
    const HostClock& clock = spans_.trace().clocks[stopwatch_.clock];
    const Duration tolerance = tolerance_of(calibration_, reading);
    if (std::chrono::abs(reading.ledger[Term::clock]) <= tolerance) return false;
    return clock.kind == ClockKind::process_cpu || clock.kind == ClockKind::thread_cpu ||
           clock.step > tolerance || was_stepped(spans_, reading);
  }

  Verdict verdict_of(const ledgers::Reading& reading) const {
    if (is_broken(reading) || reading.value < 0ns || differs_from_elapsed_time(reading))
      return Verdict::wrong;
    if (!reading.has_ledger()) return Verdict::unknown;
    if (reading.symptoms.none_ran) return Verdict::wrong;
    const Duration tolerance = tolerance_of(calibration_, reading);
    // The reading does not fit between its records, so the window is not to be trusted.
    if (std::chrono::abs(reading.ledger[Term::clock]) > tolerance) return Verdict::unknown;
    // The host waited for it all, so the GPU's times are off, not the reading.
    if (reading.missed > tolerance && stopwatch_.kind != StopwatchKind::event && !reading.symptoms.unordered)
      return Verdict::unknown;
    if (reading.symptoms.outran || (reading.missed > tolerance && !leaves_side_work(spans_, reading)))
      return Verdict::wrong;
    return misses_most(reading) || reading.symptoms.unawaited || excess_of(reading) > tolerance
               ? Verdict::mixed
               : Verdict::sound;
  }

  /// Whole readings may have gone with records that were lost between two that remain.
  bool has_loss_between_readings() const {
    const Trace& trace = spans_.trace();
    const spans::Reading& first = spans_.readings[stopwatch_.readings.front()];
    const Interval span{first.window.start, spans_.readings[stopwatch_.readings[counted_ - 1]].window.end};
    const ProcessId process = trace.threads[first.thread].process;
    return std::any_of(trace.gaps.begin(), trace.gaps.end(), [&](const Gap& gap) {
      return gap.kind == GapKind::lost && (gap.process == no_id || gap.process == process) &&
             gap.interval.overlaps(span);
    });
  }

  Verdict steady_verdict(const std::vector<ReadingId>& ids) const {
    const bool any_steady = std::ranges::any_of(ids, [this](ReadingId id) { return judgements_[id].steady; });
    std::array<std::size_t, 4> counts{};
    const auto count = [&counts](Verdict verdict) -> std::size_t& {
      return counts[static_cast<std::size_t>(verdict)];
    };
    std::size_t steady = 0, missing_work = 0;
    double work = 0, missed = 0;
    bool lacks_data = false;
    for (const ReadingId id : ids) {
      const ledgers::Reading reading = readings_[id];
      const Judgement judged = judgements_[id];
      if (judged.verdict == Verdict::wrong && is_broken(reading)) return Verdict::wrong;
      if (!judged.steady && any_steady) continue;
      ++steady;
      ++count(judged.verdict);
      work += ns(reading.own.busy);
      if (judged.verdict == Verdict::wrong && reading.missed > tolerance_of(calibration_, reading)) {
        ++missing_work;
        missed += ns(reading.missed);
      }
      lacks_data |= !reading.has_ledger();
    }
    if (skipping_parts * missing_work >= steady || skipping_parts * missed > work ||
        verdict_parts * count(Verdict::wrong) >= steady)
      return Verdict::wrong;
    if (lacks_data || verdict_parts * count(Verdict::unknown) >= steady || has_loss_between_readings())
      return Verdict::unknown;
    return 2 * count(Verdict::sound) > steady ? Verdict::sound : Verdict::mixed;
  }

  ReadingId typical_of(const std::vector<ReadingId>& ids, Verdict verdict) const {
    std::pair best{false, false};
    std::vector<std::pair<Duration, ReadingId>> alike;
    for (const ReadingId id : ids) {
      const std::pair rank(judgements_[id].verdict == verdict, judgements_[id].steady);
      if (rank > best) alike.clear();
      best = std::max(best, rank);
      if (rank == best) alike.emplace_back(spans_.readings[id].value, id);
    }
    return statistics::quantile(alike, 50).second;
  }

  Doubt doubt_of(const Stopwatch& judged) const {
    const ledgers::Reading typical = readings_[judged.typical];
    if (judged.confidence == spans::Confidence::low) return Doubt::pairing;
    if (is_untraced(spans_.trace().info.kind)) return Doubt::untraced;
    if (!typical.has_ledger() &&
        typical.window.end > spans::other_profiler_from(spans_.trace()).value_or(latest_time))
      return Doubt::profiled;
    if (typical.window_basis == spans::Basis::unavailable) return Doubt::unplaced;
    if (typical.symptoms.paused) return Doubt::paused;
    if (judgements_[judged.typical].verdict == Verdict::unknown && typical.has_ledger()) return Doubt::misfit;
    if (judged.readings_with_ledger > 0) return Doubt::lost;
    const bool has_wait = spans_.index->calls().first(work::CallList::waits, std::array{typical.thread},
                                                      typical.first_call, typical.end_call) != no_id;
    return has_wait || judged.kind == StopwatchKind::event ? Doubt::lacking : Doubt::lacking_no_wait;
  }

  const spans::Spans& spans_;
  const work::Calibration& calibration_;
  const decltype(ledgers::Ledgers::readings)& readings_;
  bool times_kernels_;
  Stopwatch stopwatch_;
  std::size_t counted_ = 0;  ///< Of its readings, from the first.
  std::vector<Judgement>& judgements_;
};

/// The stopwatches with what the output says of them, and with no two of one name.
std::vector<Stopwatch> presented(const ledgers::Ledgers& ledgers, const numbers::OutputNumbers& output,
                                 const std::vector<printed::PrintedNumber>& printed) {
  const spans::Spans& spans = *ledgers.spans;
  std::vector<printed::Quote> quotes = quotes_of(spans, output, printed);
  std::vector<std::vector<const printed::PrintedNumber*>> own_printed(quotes.size());
  for (const printed::PrintedNumber& number : printed) own_printed[number.stopwatch].push_back(&number);

  std::vector<Stopwatch> all;
  std::map<std::string, int> uses;
  for (spans::StopwatchId id = 0; id < quotes.size(); ++id) {
    Stopwatch& one = all.emplace_back(Stopwatch{spans.stopwatches[id], std::move(quotes[id])});
    // Divided by its launches, a time since the start claims to be that of one.
    if (one.readings.size() > 1 &&
        std::ranges::any_of(own_printed[id], &printed::PrintedNumber::is_per_launch))
      one.whole_program = false;
    for (groups::Group& group : groups::groups_of(ledgers, one, output.text, own_printed[id]))
      one.groups.push_back({std::move(group)});
    const auto add_to_label = [&one](const std::string& text) {
      one.label += (one.label.empty() ? "" : ", ") + text;
    };
    if (one.lacks_lines() && one.groups.empty() && !one.quote.caption.empty())
      add_to_label('"' + one.quote.caption + '"');
    const int use = ++uses[fmt::format("{} {} {} {}", name_of(one.owner), one.place, one.timer, one.label)];
    if (use > 1) add_to_label(fmt::format("#{}", use));
  }
  return all;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"sound", "unknown", "mixed", "wrong"};
  return names[static_cast<std::size_t>(verdict)];
}

Verdicts judge(std::shared_ptr<const ledgers::Ledgers> ledgers, const numbers::OutputNumbers& output,
               const std::vector<printed::PrintedNumber>& printed) {
  const spans::Spans& spans = *ledgers->spans;
  const KernelTimers kernel_timers(*ledgers);
  std::vector<Judgement> judgements(ledgers->readings.size());
  std::vector<Stopwatch> stopwatches = presented(*ledgers, output, printed);
  const auto decide = [&](Stopwatch& one) {
    one = StopwatchJudge(*ledgers, kernel_timers, std::move(one), judgements).judge();
  };
  for (Stopwatch& stopwatch : stopwatches) decide(stopwatch);

  const std::vector<spans::StopwatchId> partners = partners_of(stopwatches, *ledgers);
  for (std::size_t id = 0; id < partners.size(); ++id) {
    Stopwatch& stopwatch = stopwatches[id];
    stopwatch.partner = partners[id];
    if (ledgers->readings[stopwatch.typical].symptoms.unordered)
      stopwatch.work_timed_by = timer_of_submitted_work(spans, stopwatch, stopwatches);
    stopwatch.times_submission = stopwatch.work_timed_by != no_id;
    if (stopwatch.times_submission) decide(stopwatch);
  }
  Readings readings(ledgers->readings, std::move(judgements));
  return {std::move(ledgers), std::move(readings), std::move(stopwatches)};
}

}  // namespace truelap::verdicts
