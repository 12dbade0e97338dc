#include "core/runs/experiment_plan.h"

#include <algorithm>
#include <map>
#include <set>

namespace truelap::runs {
namespace {

/// The recorder has room for so many.
constexpr std::size_t most_targets = 512;
/// A queue holds 1,021 launches, and a span with more cannot be queued behind a held stream.
constexpr std::uint32_t most_held_operations = 1000;

Experiment experiment_for(const Finding& finding) {
  using enum Experiment;
  static const std::map<std::string_view, Experiment> experiments{
      {"stopped-early", wait}, {"wrong-stream", wait}, {"absorbed-backlog", wait},
      {"queue-full", wait},    {"warm-cache", cold},   {"above-peak", cold},
      {"gpu-idle", hold},      {"resolution", hold},   {"recording-cost", hold}};
  const auto found = experiments.find(finding.id);
  return found == experiments.end() ? none : found->second;
}

bool prints_bandwidth(const Analysis& run, const Stopwatch& stopwatch) {
  return std::ranges::any_of(run.figures, [&](const Figure& one) {
    return &run.stopwatches[one.stopwatch] == &stopwatch && one.per_second(numbers::Quantity::bytes);
  });
}

bool is_called_for(Experiment experiment, const Analysis& run, const Stopwatch& stopwatch) {
  return std::ranges::count(stopwatch.findings, experiment, experiment_for) > 0 ||
         (experiment == Experiment::cold && prints_bandwidth(run, stopwatch));
}

bool is_possible(Experiment experiment, const Analysis& run, const Stopwatch& stopwatch) {
  const Reading typical = run.readings[stopwatch.typical];
  // No CUDA call may be made from a host function.
  if (typical.stops_in_host_function || typical.failed || typical.own.operations() == 0) return false;
  const auto is_flawed = [&](const Figure& one) {
    return &run.stopwatches[one.stopwatch] == &stopwatch && one.rests_on_wrong_reading();
  };
  if (experiment == Experiment::wait)
    return !stopwatch.makes_no_claim() || std::ranges::any_of(run.figures, is_flawed);
  if (stopwatch.makes_no_claim()) return false;
  if (stopwatch.verdict == Verdict::wrong || typical.own.kernels == 0) return false;
  return experiment == Experiment::cold ||
         (stopwatch.kind == StopwatchKind::event && typical.own.operations() < most_held_operations &&
          run.spans().count_calls(work::CallList::waits, typical) == 0);
}

/// An intervention at the start of another would fall inside it.
bool holds_start_of(const Analysis& run, const Stopwatch& outer, const Stopwatch& inner) {
  const auto start = [&run](ReadingId id) { return run.readings[id].first_call; };
  const Reading typical = run.readings[outer.typical];
  const auto next = std::ranges::upper_bound(inner.readings, typical.first_call, {}, start);
  return &outer != &inner && next != inner.readings.end() && start(*next) < typical.end_call;
}

std::vector<const Stopwatch*> choose(Experiment experiment, const Analysis& run, bool all) {
  std::vector<const Stopwatch*> chosen;
  for (const Stopwatch& stopwatch : run.stopwatches) {
    if (stopwatch.owner == Owner::user && stopwatch.confidence != Confidence::low &&
        chosen.size() < most_targets && is_possible(experiment, run, stopwatch) &&
        (all || is_called_for(experiment, run, stopwatch)))
      chosen.push_back(&stopwatch);
  }
  if (experiment == Experiment::wait) return chosen;
  const std::vector<const Stopwatch*> candidates = chosen;
  std::erase_if(chosen, [&](const Stopwatch* outer) {
    return std::ranges::any_of(candidates,
                               [&](const Stopwatch* inner) { return holds_start_of(run, *outer, *inner); });
  });
  return chosen;
}

std::vector<Fingerprint> targets_of(Experiment experiment, const std::vector<const Stopwatch*>& chosen,
                                    const Analysis& untraced) {
  std::multimap<SiteId, std::uint64_t> prints;
  for (const Fingerprint& print : untraced.trace->fingerprints) prints.emplace(print.site, print.value);
  std::map<std::uint64_t, std::uint8_t> roles;
  for (const Stopwatch* stopwatch : chosen) {
    const Stopwatch* same = same_stopwatch(untraced, *stopwatch);
    for (const bool stops : {false, true}) {
      for (const SiteId site : same ? sites_of(untraced, *same, stops) : std::vector<SiteId>{}) {
        for (auto [print, end] = prints.equal_range(site); print != end; ++print)
          roles[print->second] |= stops ? Fingerprint::stops : Fingerprint::starts;
      }
    }
  }
  std::vector<Fingerprint> targets;
  for (const auto& [value, both] : roles) {
    // Where one read ends a lap and starts the next, there is no outside to work in.
    const bool is_lap = both == (Fingerprint::starts | Fingerprint::stops);
    if (targets.size() < most_targets && (experiment == Experiment::wait || !is_lap))
      targets.push_back({0, value, both});
  }
  return targets;
}

}  // namespace

bool can_be_proved(const Analysis& run, const Stopwatch& stopwatch, const Finding& finding) {
  return run.trace->info.kind == RunKind::traced && !run.trace->info.command.empty() &&
         stopwatch.owner == Owner::user && experiment_for(finding) != Experiment::none &&
         is_possible(experiment_for(finding), run, stopwatch);
}

const Stopwatch* same_stopwatch(const Analysis& run, const Stopwatch& stopwatch) {
  const auto found = std::ranges::find(run.stopwatches, stopwatch.id, &Stopwatch::id);
  return found == run.stopwatches.end() || found->place != stopwatch.place ? nullptr : &*found;
}

std::vector<SiteId> sites_of(const Analysis& run, const Stopwatch& stopwatch, bool stops) {
  std::set<SiteId> sites;
  for (const ReadingId id : stopwatch.readings) {
    const std::uint32_t row = stops ? run.readings[id].stop : run.readings[id].start;
    if (row == no_id || stopwatch.kind == StopwatchKind::range) continue;
    sites.insert(stopwatch.kind == StopwatchKind::host ? run.trace->clock_reads[row].site
                                                       : run.trace->calls[row].site);
  }
  return {sites.begin(), sites.end()};
}

ExperimentPlan plan_experiments(const Analysis& traced, const Analysis& untraced, bool all) {
  ExperimentPlan plan{.needs_counters = all, .patience = 2s};
  const Trace& trace = *traced.trace;
  if (!trace.operations.empty())
    plan.patience += trace.operations[trace.operations.size() - 1].end - trace.operations[0].start;
  for (const Experiment experiment : {Experiment::wait, Experiment::cold, Experiment::hold}) {
    const std::vector<const Stopwatch*> chosen = choose(experiment, traced, all);
    std::vector<Fingerprint> targets = targets_of(experiment, chosen, untraced);
    const bool has_start = std::ranges::any_of(
        targets, [](const Fingerprint& one) { return (one.roles & Fingerprint::starts) != 0; });
    if (has_start) {
      plan.interventions.push_back({experiment, std::move(targets)});
      plan.needs_counters |= experiment == Experiment::cold;
    } else if (all || !chosen.empty()) {
      plan.notes.push_back(std::string(name_of(experiment)) + " is skipped: " +
                           (experiment == Experiment::hold
                                ? "it needs events round under 1,000 launches, with no wait between them"
                            : experiment == Experiment::cold
                                ? "it needs a stopwatch that is not wrong, and whose start ends no other"
                                : "it needs a stopwatch round GPU work, at the same place in every run"));
    }
  }
  return plan;
}

}  // namespace truelap::runs
