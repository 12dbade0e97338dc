#include "core/runs/experiments.h"

#include <algorithm>
#include <map>

#include "core/runs/experiment_plan.h"
#include "core/statistics/quantile.h"

namespace truelap::runs {
namespace {

constexpr std::size_t most_printed = 2;

/// The runs of one kind, with their outputs.
struct Side {
  std::vector<const Analysis*> runs;
  std::vector<numbers::OutputNumbers> outputs;
};

/// A number of the output, by what names it in every run.
struct PrintedPlace {
  std::string line;
  std::uint32_t field = 0;
  std::size_t occurrence = 0;
};

bool is_at(const numbers::OutputNumbers& output, const numbers::OutputNumber& number,
           const PrintedPlace& place) {
  return number.field == place.field && output.lines[number.line] == place.line;
}

/// Which of its readings stand for it: the steady ones of its typical group, and of those the wrong ones if
/// there are any.
std::vector<bool> readings_that_count(const Analysis& traced, const Stopwatch& model) {
  const auto group = std::ranges::find(model.groups, model.typical, &verdicts::Group::typical);
  std::vector<ReadingId> chosen = group == model.groups.end() ? model.readings : group->readings;
  const bool is_wrong = model.verdict == Verdict::wrong;
  std::ranges::sort(chosen);
  std::vector<bool> counts;
  counts.reserve(model.readings.size());
  for (const ReadingId id : model.readings) {
    counts.push_back(id == model.typical ||
                     (traced.readings[id].steady && std::ranges::binary_search(chosen, id) &&
                      (!is_wrong || traced.readings[id].verdict == Verdict::wrong)));
  }
  return counts;
}

std::optional<double> value_in(const Analysis& run, const Stopwatch& model, const std::vector<bool>& counts) {
  const Stopwatch* same = same_stopwatch(run, model);
  if (same == nullptr) return std::nullopt;
  std::vector<Duration> values;
  for (std::size_t at = 0; at < same->readings.size(); ++at) {
    if ((same->readings.size() != counts.size() || counts[at]) && !run.readings[same->readings[at]].failed)
      values.push_back(run.readings[same->readings[at]].value);
  }
  return values.empty() ? std::nullopt : std::optional<double>(ns(statistics::quantile(values, 50)));
}

/// A rate, a comparison and a time that come from the readings that count. Each is the typical reading's, or
/// else the last, since a program prints its result last.
std::vector<PrintedPlace> places_of(const Analysis& traced, const numbers::OutputNumbers& output,
                                    StopwatchId id, const std::vector<bool>& counts) {
  const Stopwatch& model = traced.stopwatches[id];
  const auto typical =
      static_cast<std::uint32_t>(std::ranges::find(model.readings, model.typical) - model.readings.begin());
  std::array<std::optional<std::pair<bool, std::size_t>>, 3> best;
  const auto offer = [&](std::size_t kind, std::uint32_t first, std::uint32_t end, std::size_t offset) {
    if (end - first > 1 || counts[first])
      best[kind] = std::max(best[kind], {{first <= typical && typical < end, offset}});
  };
  for (const Figure& figure : traced.figures) {
    for (const numbers::Formula& time : {figure.of, figure.against.value_or(figure.of)}) {
      if (!figure.is_time && time.series == id)
        offer(figure.against ? 1 : 0, time.first, time.end, figure.number.offset);
    }
  }
  for (const PrintedNumber& number : traced.printed) {
    if (number.stopwatch == id) offer(2, number.first, number.end, number.offset);
  }
  std::vector<PrintedPlace> places;
  for (const auto& one : best) {
    if (!one) continue;
    const auto number = std::ranges::lower_bound(output.all, one->second, {}, &numbers::OutputNumber::offset);
    PrintedPlace& place = places.emplace_back(PrintedPlace{output.lines[number->line], number->field});
    place.occurrence = std::count_if(output.all.begin(), number,
                                     [&](const auto& other) { return is_at(output, other, place); });
  }
  return places;
}

/// In the run with the median value.
std::optional<std::string> text_at(const Side& side, const PrintedPlace& place) {
  std::vector<std::pair<long double, std::string>> found;
  for (const numbers::OutputNumbers& output : side.outputs) {
    std::size_t seen = 0;
    for (const numbers::OutputNumber& number : output.all) {
      if (is_at(output, number, place) && seen++ == place.occurrence)
        found.emplace_back(number.value, text_of(output, number));
    }
  }
  return found.empty() ? std::nullopt : std::optional(statistics::quantile(found, 50).second);
}

bool was_intervened_in(const Analysis& run, const Stopwatch& model) {
  const Stopwatch* same = same_stopwatch(run, model);
  const auto has_role = [&](bool stops) {
    const std::vector<SiteId> sites = sites_of(run, *same, stops);
    return std::ranges::any_of(run.trace->fingerprints, [&](const Fingerprint& one) {
      return (one.roles & (stops ? Fingerprint::stops : Fingerprint::starts)) != 0 &&
             std::ranges::binary_search(sites, one.site);
    });
  };
  return same != nullptr && has_role(false) && has_role(true);
}

std::optional<Outcome> outcome_of(const Side& traced, StopwatchId id, const Side& before, const Side& after) {
  const Analysis& model = *traced.runs.front();
  const std::vector<bool> counts = readings_that_count(model, model.stopwatches[id]);
  const auto values_of = [&](const Side& side) {
    std::vector<double> values;
    for (const Analysis* run : side.runs) {
      if (const std::optional<double> value = value_in(*run, model.stopwatches[id], counts))
        values.push_back(*value);
    }
    return values;
  };
  std::vector<double> a = values_of(before), b = values_of(after);
  if (a.empty() || b.empty()) return std::nullopt;
  Outcome outcome{id, statistics::nearest_duration(statistics::quantile(a, 50)),
                  statistics::nearest_duration(statistics::quantile(b, 50)),
                  statistics::difference_of_means(a, b, 0.05)};
  const auto [least_a, most_a] = std::ranges::minmax(a);
  const auto [least_b, most_b] = std::ranges::minmax(b);
  outcome.is_far_apart = a.size() > 1 && b.size() > 1 && (least_b > 2 * most_a || least_a > 2 * most_b);
  for (const PrintedPlace& place : places_of(model, traced.outputs.front(), id, counts)) {
    const std::optional<std::string> was = text_at(before, place), is = text_at(after, place);
    if (was && is && was != is && outcome.printed.size() < most_printed)
      outcome.printed.emplace_back(*was, *is);
  }
  return outcome;
}

}  // namespace

std::vector<ExperimentResult> experiment_results(const Runs& runs) {
  const auto experiment_of = [](const Analysis* run) { return run->trace->info.experiment; };
  const auto control = std::ranges::find(runs, Experiment::untraced, experiment_of);
  if (control == runs.end()) return {};
  std::map<Experiment, Side> sides;
  std::map<Experiment, ExperimentResult> results;
  for (const Analysis* run : runs) {
    const RunInfo& info = run->trace->info;
    if (info.command != (*control)->trace->info.command ||
        (info.experiment == Experiment::none && info.kind != RunKind::traced))
      continue;
    ExperimentResult& result = results[info.experiment];
    for (const Notice& notice : run->trace->notices) {
      if (notice.id.starts_with("experiment-") && std::ranges::count(result.troubles, notice) == 0)
        result.troubles.push_back(notice);
    }
    if (std::ranges::count(run->trace->notices, "target-stopped", &Notice::id) > 0) {
      result.troubles.push_back(
          {"experiment-interrupted", "It was interrupted, and the run that was cut off is left out."});
      continue;
    }
    // A program that never waits for its last kernel leaves an incomplete trace, and is just the kind to
    // verify.
    const bool has_failed = info.signal || info.exit_code.value_or(0) != 0;
    ++(has_failed ? result.failed_runs : result.runs);
    if (has_failed) continue;
    sides[info.experiment].runs.push_back(run);
    sides[info.experiment].outputs.push_back(numbers::scan_output(*run->trace));
  }
  const Side& traced = sides[Experiment::none];
  if (traced.runs.empty()) return {};
  const Analysis& model = *traced.runs.front();
  std::vector<ExperimentResult> ordered;
  for (const Experiment experiment :
       {Experiment::wait, Experiment::cold, Experiment::hold, Experiment::untraced}) {
    if (!results.contains(experiment)) continue;
    ExperimentResult& result = ordered.emplace_back(std::move(results[experiment]));
    result.experiment = experiment;
    result.traced_run = static_cast<std::uint32_t>(std::ranges::find(runs, &model) - runs.begin());
    const Side& side = sides[experiment];
    const bool is_control = experiment == Experiment::untraced;
    // What it read is then the timeout's length, or what it always reads.
    const auto has = [&result](const char* id) {
      return std::ranges::count(result.troubles, id, &Notice::id) > 0;
    };
    if (!is_control && result.runs == 0 && result.failed_runs > 0 &&
        !sides[Experiment::untraced].runs.empty())
      result.troubles.push_back(
          {"experiment-fails-program",
           "The program fails with this change and not without it. It may check its own timings."});
    if (has("experiment-failed") || (experiment != Experiment::hold && has("experiment-released"))) continue;
    for (const StopwatchId id : worst_first(model)) {
      if (side.runs.empty() || model.stopwatches[id].confidence == Confidence::low ||
          (!is_control && !was_intervened_in(*side.runs.front(), model.stopwatches[id])))
        continue;
      if (auto outcome = outcome_of(traced, id, is_control ? traced : sides[Experiment::untraced], side))
        result.outcomes.push_back(std::move(*outcome));
    }
  }
  return ordered;
}

}  // namespace truelap::runs
