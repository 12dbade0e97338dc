#include "core/runs/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "core/model/text.h"
#include "core/runs/cause.h"
#include "core/runs/run_group.h"

namespace truelap::runs {
namespace {

/// Of the largest value: runs of one program differ by about this much.
constexpr double flat_within = 0.1;
/// Of the series' rise: a miss this small is invisible on its chart.
constexpr double straight_within = 0.05;

std::optional<double> number_in(const std::string& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// The mean y at each x.
std::map<double, double> means_by_x(const std::vector<SweepSample>& samples) {
  std::map<double, std::vector<double>> at;
  for (const SweepSample& sample : samples) at[sample.x].push_back(ns(sample.y));
  std::map<double, double> means;
  for (const auto& [x, values] : at) means[x] = statistics::mean_of(values);
  return means;
}

Trend trend_of(const std::map<double, double>& means, const statistics::LineFit& line) {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  double worst_miss = 0;
  for (const auto& [x, y] : means) {
    lowest = std::min(lowest, y);
    highest = std::max(highest, y);
    worst_miss = std::max(worst_miss, std::abs(y - line.intercept.value - line.slope.value * x));
  }
  const bool straight = worst_miss <= straight_within * (highest - lowest);
  // A small rise that is plainly straight is a cost per unit under a large fixed cost.
  const bool surely_rises = straight && line.has_interval && line.slope.excludes_zero() &&
                            highest - lowest > flat_within / 4 * highest;
  if (highest - lowest <= flat_within * highest && !surely_rises) return Trend::flat;
  return straight ? Trend::linear : Trend::curved;
}

std::string with_error(const statistics::Estimate& estimate, bool has_interval) {
  const auto text = [](double value) {
    return std::abs(value) < 100 ? fmt::format("{:.3g} ns", value)
                                 : format_duration(statistics::nearest_duration(value));
  };
  if (!has_interval) return text(estimate.value);
  return fmt::format("{} (±{})", text(estimate.value), text(estimate.high - estimate.value));
}

void fit_series(SweepSeries& series, const Sweep& sweep) {
  std::vector<double> x;
  std::vector<double> y;
  for (const SweepSample& sample : series.samples) {
    x.push_back(sample.x);
    y.push_back(ns(sample.y));
  }
  const auto line = sweep.numeric ? statistics::fit_line(x, y) : std::nullopt;
  if (!line) {
    series.summary =
        sweep.numeric ? "Seen at one value only." : "The values are not numbers, so nothing is fitted.";
    return;
  }
  const auto means = means_by_x(series.samples);
  series.trend = trend_of(means, *line);
  if (series.trend == Trend::curved) {
    const auto [x0, y0] = *std::prev(means.end(), 2);
    const auto [x1, y1] = *means.rbegin();
    series.summary = fmt::format("No straight line in {} fits.", sweep.parameter);
    if (x0 > 0 && y0 > 0 && y1 > 0) {
      series.summary += fmt::format(" Between the last two values it goes as {}^{:.1f}.", sweep.parameter,
                                    std::log(y1 / y0) / std::log(x1 / x0));
    }
    return;
  }
  series.fit_ns = line;
  series.summary =
      series.trend == Trend::flat
          ? fmt::format("Flat at {}.", format_duration(statistics::nearest_duration(statistics::mean_of(y))))
          : fmt::format("{} with {}: {} for each, and {} fixed.", line->slope.value > 0 ? "Grows" : "Falls",
                        sweep.parameter, with_error(line->slope, line->has_interval),
                        with_error(line->intercept, line->has_interval));
}

/// What the program did differently from the first point to the last, which says why a series moves or not.
std::string reason_for(const RunSubject& subject, const Runs& runs, Trend trend) {
  const RunValue& first = subject.values.front();
  const RunValue& last = subject.values.back();
  if (subject.kind == SubjectKind::printed) {
    const PrintedNumber& from = runs[first.run]->printed[first.item];
    const PrintedNumber& to = runs[last.run]->printed[last.item];
    const std::string& place = runs[last.run]->stopwatches[to.stopwatch].place;
    if (from.divisor == to.divisor) return fmt::format(" It is the {} of {}.", name_of(to.statistic), place);
    return fmt::format(" It is the {} of {} divided by a count that goes from {} to {}{}.",
                       name_of(to.statistic), place, from.divisor, to.divisor,
                       trend == Trend::flat ? ": a time per iteration, so it does not grow" : "");
  }
  if (first.count != last.count) {
    return fmt::format(" The {} go from {} to {}.",
                       subject.kind == SubjectKind::kernel ? "launches" : "readings", first.count,
                       last.count);
  }
  if (std::round(first.operations) == std::round(last.operations)) return {};
  return fmt::format(" The operations in a reading go from {:.0f} to {:.0f}.", first.operations,
                     last.operations);
}

/// A kernel's shape often follows the parameter, so a sweep follows its total over all shapes.
std::vector<RunSubject> with_shapes_merged(std::vector<RunSubject> subjects) {
  std::vector<RunSubject> merged;
  std::map<std::string, std::pair<std::size_t, std::map<std::uint32_t, RunValue>>> kernels;
  for (RunSubject& subject : subjects) {
    if (subject.kind != SubjectKind::kernel) {
      merged.push_back(std::move(subject));
      continue;
    }
    const auto [entry, is_new] = kernels.try_emplace(subject.id);
    if (is_new) {
      entry->second.first = merged.size();
      merged.push_back(
          {.kind = subject.kind, .id = subject.id, .name = subject.name, .detail = "kernel total"});
    }
    for (const RunValue& value : subject.values) {
      RunValue& sum = entry->second.second[value.run];
      sum.run = value.run;
      sum.count += value.count;
      sum.typical = statistics::nearest_duration(1.0 * ns(sum.typical) + ns(value.total));
    }
  }
  for (const auto& [id, kernel] : kernels) {
    for (const auto& [run, value] : kernel.second) merged[kernel.first].values.push_back(value);
  }
  return merged;
}

}  // namespace

std::string_view name_of(Trend trend) {
  constexpr std::array<std::string_view, 4> names{"unfitted", "flat", "linear", "curved"};
  return names[static_cast<std::size_t>(trend)];
}

std::optional<Sweep> analyse_sweep(const Runs& runs) {
  std::vector<RunGroup> groups = group_runs(runs);
  std::erase_if(groups, [](const RunGroup& group) { return !group.point; });
  if (groups.empty()) return std::nullopt;
  Sweep sweep{.parameter = groups.front().point->name};
  // A point at which the target failed would bend the line, unless it fails at all of them.
  const auto finished = [&runs](const RunGroup& g) { return ran_to_end(*runs[g.measured().front()]->trace); };
  const bool any_finished = std::any_of(groups.begin(), groups.end(), finished);
  std::erase_if(groups, [&](const RunGroup& g) {
    return g.point->name != sweep.parameter || (any_finished && !finished(g));
  });
  if (groups.size() < 2) return std::nullopt;
  for (const RunGroup& group : groups) sweep.numeric = sweep.numeric && number_in(group.point->value);

  std::vector<std::uint32_t> chosen;
  std::vector<double> x_of_run(runs.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const std::uint32_t run : groups[i].measured()) {
      chosen.push_back(run);
      x_of_run[run] = sweep.numeric ? *number_in(groups[i].point->value) : i;
    }
  }

  for (RunSubject& subject : with_shapes_merged(subjects_of(runs, chosen))) {
    std::stable_sort(
        subject.values.begin(), subject.values.end(),
        [&x_of_run](const RunValue& a, const RunValue& b) { return x_of_run[a.run] < x_of_run[b.run]; });
    SweepSeries series{.kind = subject.kind, .id = subject.id, .title = subject.title()};
    for (const RunValue& value : subject.values) {
      series.samples.push_back(
          {value.run, runs[value.run]->trace->info.sweep->value, x_of_run[value.run], value.typical});
    }
    fit_series(series, sweep);
    series.summary += reason_for(subject, runs, series.trend);
    sweep.series.push_back(std::move(series));
  }
  return sweep;
}

}  // namespace truelap::runs
