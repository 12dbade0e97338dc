#include "core/analysis/blame/profile.h"

#include "core/analysis/blame/replay.h"
#include "core/analysis/ledgers/host_activity.h"
#include "core/analysis/ledgers/window_cutter.h"
#include "core/statistics/quantile.h"

namespace truelap::blame {
namespace {

using steps::Pace;
using steps::Step;

/// More calls change no mean.
constexpr CallId most_charged_calls = 200'000, most_replayed_calls = 30'000;
constexpr std::size_t most_slow_steps = 40, most_predictions = 5;
/// Slow steps matter if they add one part in this many to the run.
constexpr int telling_parts = 20;

template <class Key>
std::pair<Key, Duration> largest(const std::map<Key, Duration>& parts) {
  return *std::ranges::max_element(parts, {}, [](const auto& one) { return one.second; });
}

/// "torch.save".
std::string function_in_library(const Frame& frame) {
  if (frame.kind == FrameKind::native) return spans::qualified_name(frame);
  std::string_view module = spans::package_of(frame);
  if (module.empty()) {
    module = std::string_view(frame.file).substr(frame.file.rfind('/') + 1);
    if (module == "__init__.py" || module.starts_with('<')) return frame.function;
  }
  return std::string(module.substr(0, module.find('.'))) + "." + frame.function;
}

class Profiler {
 public:
  Profiler(const spans::Spans& spans, const HostTime& host, const work::Team& team)
      : spans_(spans), host_(host), team_(team), work_(*team.submissions) {}

  Profile of_range(Interval range) const {
    Charges charges;
    add_charges(charges, spans_, host_, team_, {&range, 1}, range.start);
    CallId first = no_id, end = 0;
    work_.find(
        {0, work_.size()}, [&](Interval extent) { return extent.overlaps(range); },
        [&](std::uint32_t at) {
          first = std::min(first, work_[at].call);
          end = work_[at].call + 1;
        });
    return {.interval = range,
            .typical = breakdown_of(charges, {&range, 1}).first,
            .ledger = ledger_of({range, std::min(first, end), end})};
  }

  Profile of_steps(const std::vector<Step>& all) const {
    Profile profile{.interval = {all.front().interval.start, all.back().interval.end},
                    .steps = all.size(),
                    .each_step = all};
    std::vector<Interval> typical;
    std::vector<std::pair<Duration, const Step*>> by_length;
    for (const Step& step : all) {
      profile.warm_up_steps += step.pace == Pace::warm_up;
      if (step.pace == Pace::warm_up) profile.warm_up += step.interval.length();
      if (step.pace != Pace::typical) continue;
      by_length.emplace_back(step.interval.length(), &step);
      if (step.first_call - by_length.front().second->first_call < most_charged_calls)
        typical.push_back(step.interval);
    }
    Charges charges;
    add_charges(charges, spans_, host_, team_, typical, typical.front().start);
    std::vector<Culprit> culprits;
    std::tie(profile.typical, culprits) = breakdown_of(charges, typical);
    profile.typical.count = by_length.size();
    profile.ledger = ledger_of(*statistics::quantile(by_length, 50).second);
    if (!profile.is_busy()) predict(profile.typical, culprits, all);
    add_slow_steps(profile, all, charges, std::ssize(typical));
    profile.outside = outside_of({profile.interval.start + profile.warm_up, profile.interval.end});
    return profile;
  }

 private:
  const work::Coverage& pauses() const {
    return spans_.index->unseen(spans_.trace().threads[team_.threads.front()].process);
  }

  std::optional<Breakdown> outside_of(Interval steps) const {
    const work::OwnWork all = work_.totals({0, work_.size()});
    if (all.extent.length() < 2 * steps.length()) return std::nullopt;
    Charges charges;
    for (const Interval part :
         {Interval{all.extent.start, steps.start}, Interval{steps.end, all.extent.end}}) {
      const Trace& trace = spans_.trace();
      if (!part.empty() && work::first_call_from(trace, part.end) - work::first_call_from(trace, part.start) <
                               most_charged_calls)
        add_charges(charges, spans_, host_, team_, {&part, 1}, part.start);
    }
    if (charges.length - charges.busy - charges.queued < steps.length()) return std::nullopt;
    // One window, so that its figures are totals; an empty one, since no kernels are listed for it.
    return breakdown_of(charges, std::array<Interval, 1>{}).first;
  }

  ledgers::Ledger ledger_of(const Step& step) const {
    const ledgers::Books books{
        &team_, std::make_shared<const ledgers::HostActivity>(*spans_.index, team_.threads, step.interval)};
    ledgers::WindowCutter cutter(*spans_.index);
    // The next step's first operation is what the last gap waits for.
    cutter.choose({&books, step.interval, step.first_call, step.end_call + 1});
    return cutter.ledger();
  }

  Charge charge_of(const Culprit& culprit, const Tally& tally, std::int64_t steps) const {
    Charge charge{.cause = largest(tally.by_cause).first,
                  .idle = tally.idle / steps,
                  .bytes = static_cast<double>(tally.bytes) / steps};
    const auto [line, at_line] = tally.by_line.empty() ? std::pair(no_id, 0ns) : largest(tally.by_line);
    const bool is_line = culprit.kind == Cause::host;
    charge.line = cite(spans_, is_line ? culprit.place : Place{line});
    if (is_line && line != culprit.place.line) charge.inner = cite(spans_, {line});
    for (const auto& [other, idle] : tally.by_line) {
      constexpr int naming_parts = 5;
      if (culprit.kind == Cause::allocation && other != line && other != no_id &&
          naming_parts * idle >= tally.idle)
        charge.also.push_back(cite(spans_, {other}));
    }
    std::map<std::string, Duration> functions;
    for (const auto& [frame, idle] : tally.by_library)
      functions[function_in_library(spans_.trace().frames[frame])] += idle;
    if (!functions.empty() && 2 * largest(functions).second >= tally.idle)
      charge.library = largest(functions).first;
    if (!tally.by_innermost.empty() && 2 * largest(tally.by_innermost).second >= tally.idle &&
        spans_.trace().frames[largest(tally.by_innermost).first].line != 0)
      charge.library_line = spans_.sites->location_of(largest(tally.by_innermost).first);
    if (tally.sampled_ns > 0) charge.is_running = 2 * tally.cpu_ns >= tally.sampled_ns;
    if (charge.cause == Cause::host && charge.is_running == false) charge.cause = Cause::blocked;
    charge.may_await_gil = charge.cause == Cause::blocked && !tally.calls.empty() && charge.library.empty() &&
                           line != no_id && spans_.trace().frames[line].kind == FrameKind::python;
    const auto calls = [&](auto is_wanted) {
      double count = 0;
      for (const auto& [kind, some] : tally.calls)
        count += is_wanted(kind) ? static_cast<double>(some) / steps : 0;
      return count;
    };
    const double copies = calls([](ApiKind kind) { return kind == ApiKind::copy; });
    charge.is_hidden = charge.cause == Cause::wait && (copies > 0 || tally.fetches > 0);
    charge.calls =
        charge.cause == Cause::wait            ? std::max(copies, calls(waits))
        : charge.cause == Cause::pageable_copy ? copies
        : charge.cause == Cause::launches
            ? calls(submits)
            : calls([](ApiKind kind) { return kind == ApiKind::allocate || kind == ApiKind::free; });
    return charge;
  }

  /// With the culprit of each charge.
  std::pair<Breakdown, std::vector<Culprit>> breakdown_of(const Charges& charges,
                                                          std::span<const Interval> windows) const {
    return breakdown_of(charges, windows, std::ssize(windows));
  }

  /// The charges are of `steps` steps, and `windows` stand for them.
  std::pair<Breakdown, std::vector<Culprit>> breakdown_of(const Charges& charges,
                                                          std::span<const Interval> windows,
                                                          std::int64_t steps) const {
    Breakdown mean{static_cast<std::size_t>(steps), charges.length / steps, charges.busy / steps,
                   charges.queued / steps, charges.tracer / steps};
    std::vector<Culprit> culprits;
    for (const auto& [culprit, tally] : charges.tallies) {
      if (tally.idle / steps > 0ns) culprits.push_back(culprit);
    }
    std::ranges::stable_sort(culprits, std::greater(),
                             [&](const Culprit& one) { return charges.tallies.at(one).idle; });
    mean.unexplained = mean.length - mean.busy - mean.queued - mean.tracer;
    for (const Culprit& culprit : culprits) {
      mean.charges.push_back(charge_of(culprit, charges.tallies.at(culprit), steps));
      mean.unexplained -= mean.charges.back().idle;
    }
    Duration paused{};
    for (const Interval window : windows) paused += pauses().within(window);
    mean.unrecorded = std::clamp(mean.unexplained, 0ns, paused / std::ssize(windows));
    mean.unexplained -= mean.unrecorded;
    mean.usages = usages_of(spans_, host_, work_, windows);
    return {std::move(mean), std::move(culprits)};
  }

  void predict(Breakdown& typical, const std::vector<Culprit>& culprits, std::span<const Step> all) const {
    std::span<const Step> longest;
    for (std::size_t first = 0, end = 0; first < all.size(); first = end + 1) {
      for (end = first; end < all.size() && all[end].pace == Pace::typical;) ++end;
      if (end - first > longest.size()) longest = all.subspan(first, end - first);
    }
    while (longest.size() > 2 && longest.back().end_call - longest.front().first_call > most_replayed_calls)
      longest = longest.subspan(1);
    if (longest.size() < 2) return;
    // A ratio, so that the replay's own errors cancel.
    const Duration as_it_is = replay(spans_, host_, team_, longest, std::nullopt);
    for (std::size_t at = 0; at < std::min(culprits.size(), most_predictions) && as_it_is > 0ns; ++at) {
      const Duration without = replay(spans_, host_, team_, longest, culprits[at]);
      const double share = std::min(1.0 * ns(without) / ns(as_it_is), 1.0);
      // The replayed steps may have waited longer than the typical one, which shortens no kernel.
      typical.charges[at].predicted =
          std::max(std::chrono::round<Duration>(share * typical.length), std::min(without, typical.busy));
    }
  }

  /// Of many slow steps, each one that is much of their extra time is charged, and an even sample of the
  /// others. Returns the windows of whichever kind holds more.
  std::vector<Interval> charge_slow_steps(Charges& charges, std::vector<Interval> slow, Duration typical,
                                          Duration extra) const {
    std::vector<Interval> sample, large;
    Duration of_large{};
    const bool are_many = slow.size() > most_slow_steps;
    std::ranges::stable_sort(slow, {}, &Interval::length);
    while (!slow.empty() &&
           (!are_many || slow.back().length() - typical >= extra / std::int64_t{most_slow_steps})) {
      of_large += large.emplace_back(slow.back()).length() - typical;
      slow.pop_back();
    }
    const std::size_t size = std::min(slow.size(), most_slow_steps);
    sample.reserve(size);
    for (std::size_t at = 0; at < size; ++at) sample.push_back(slow[(2 * at + 1) * slow.size() / (2 * size)]);
    const auto charge = [&](std::vector<Interval>& windows) {
      std::ranges::sort(windows, {}, &Interval::start);
      for (const Interval& window : windows)
        add_charges(charges, spans_, host_, team_, {&window, 1}, window.start);
    };
    charge(sample);
    if (size > 0) scale(charges, static_cast<double>(slow.size()) / static_cast<double>(size));
    charge(large);
    return 2 * of_large >= extra || sample.empty() ? large : sample;
  }

  void add_slow_steps(Profile& profile, const std::vector<Step>& all, const Charges& usual,
                      std::int64_t usual_steps) const {
    std::vector<Interval> intervals;
    Duration extra{};
    for (std::size_t at = 1; at < all.size(); ++at) {
      if (all[at].pace == Pace::slow)
        extra += intervals.emplace_back(all[at].interval).length() - profile.typical.length;
    }
    const std::int64_t count = std::ssize(intervals);
    if (count == 0 || telling_parts * extra < profile.interval.length() - profile.warm_up) return;
    Charges charges;
    const std::vector<Interval> windows =
        charge_slow_steps(charges, std::move(intervals), profile.typical.length, extra);
    for (auto& [culprit, tally] : charges.tallies) {
      if (const auto found = usual.tallies.find(culprit); found != usual.tallies.end())
        tally.idle -= found->second.idle / usual_steps * count;
    }
    Breakdown slow = breakdown_of(charges, windows, count).first;
    slow.length -= profile.typical.length;
    slow.busy -= profile.typical.busy;
    for (Usage& usage : slow.usages.lines) {
      for (const Usage& before : profile.typical.usages.lines) {
        if (usage.line.at.has_value() == before.line.at.has_value() &&
            (!usage.line.at || usage.line.at->text() == before.line.at->text()))
          usage.time -= before.time;
      }
    }
    std::ranges::stable_sort(slow.usages.lines, std::greater(), &Usage::time);
    profile.slow = std::move(slow);
    profile.slow_period = steps::period_of_slow_steps(all);
  }

  const spans::Spans& spans_;
  const HostTime& host_;
  const work::Team& team_;
  const work::Submissions& work_;
};

}  // namespace

bool is_same_charge(const Charge& one, const Charge& other) {
  const auto key = [](const Charge& charge) {
    const Cause kind = culprit_of({.cause = charge.cause}).kind;
    return std::pair(kind, kind == Cause::host && charge.line.at ? charge.line.at->text() : "");
  };
  return key(one) == key(other);
}

RunProfile profile_of(const spans::Spans& spans, std::optional<Interval> range) {
  const Trace& trace = spans.trace();
  const std::vector<HostTime> hosts = host_times(spans, range ? range->start : earliest_time);
  work::TeamBuilder teams(*spans.index);
  RunProfile run{.collectives = collectives_of(spans, hosts)};
  for (Collective& one : run.collectives) {
    constexpr Duration least_sampled = 2ms;  // Samples are a millisecond apart.
    one.is_held_up = one.late != no_id && 2 * one.waiting >= one.length &&
                     (trace.samples.empty() || one.waiting >= least_sampled);
  }
  for (ProcessId process = 0; process < hosts.size(); ++process) {
    const std::vector<ThreadId>& threads = hosts[process].threads();
    if (threads.empty()) continue;
    const work::Team& team = teams[teams.of(threads.front(), {threads.begin() + 1, threads.end()})];
    const work::Submissions& work = *team.submissions;
    const Profiler profiler(spans, hosts[process], team);
    const std::vector<Step> all = range ? std::vector<Step>{} : steps::find_steps(trace, *spans.sites, work);
    const Interval whole = work.totals({0, std::min(work.size(), most_charged_calls)}).extent;
    if (all.empty() && range.value_or(whole).empty()) continue;
    run.processes.push_back(all.empty() ? profiler.of_range(range.value_or(whole)) : profiler.of_steps(all));
    run.processes.back().process = process;
    run.processes.back().paused = spans.index->paused(process).within(run.processes.back().interval);
    run.processes.back().earlier_work =
        spans.index->unseen(process).within(run.processes.back().interval) - run.processes.back().paused;
    if (!range && work.size() > (all.empty() ? most_charged_calls : steps::most_operations))
      run.processes.back().work_goes_on_until = work.totals({0, work.size()}).extent.end;
  }
  std::ranges::stable_sort(run.processes, {},
                           [&trace](const Profile& one) { return trace.processes[one.process].rank; });
  return run;
}

}  // namespace truelap::blame
