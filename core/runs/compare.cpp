#include "core/runs/compare.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/model/text.h"
#include "core/runs/condition_changes.h"
#include "core/runs/run_group.h"

namespace truelap::runs {
namespace {

// How far apart two runs of one program are taken to be when there are too few to tell.
constexpr double assumed_noise = 0.25;
constexpr Duration assumed_kernel_jitter = 300ns;
constexpr Duration assumed_reading_jitter = 5us;

/// The runs of each side that were measured.
struct Measured {
  std::vector<std::uint32_t> a;
  std::vector<std::uint32_t> b;
};

std::vector<double> logs_of(const std::vector<RunValue>& values) {
  std::vector<double> logs = typical_ns(values);
  for (double& value : logs) value = std::log(value);
  return logs;
}

/// The largest relative standard error of a run's typical value.
double worst_error(const std::vector<RunValue>& values) {
  double worst = 0;
  for (const RunValue& value : values) {
    worst = std::max(worst, ns(value.spread) / std::sqrt(value.count) / ns(value.typical));
  }
  return worst;
}

void estimate_change(ComparedSubject& row, double risk) {
  const auto positive = [](const RunValue& value) { return value.typical > 0ns; };
  if (!std::all_of(row.a.begin(), row.a.end(), positive) ||
      !std::all_of(row.b.begin(), row.b.end(), positive)) {
    return;
  }
  const auto a = logs_of(row.a);
  const auto b = logs_of(row.b);
  const double centre = statistics::mean_of(b) - statistics::mean_of(a);
  row.a_typical = statistics::nearest_duration(std::exp(statistics::mean_of(a)));
  row.b_typical = statistics::nearest_duration(std::exp(statistics::mean_of(b)));
  const double shorter = ns(std::min(row.a_typical, row.b_typical));
  const auto measured = statistics::difference_of_means(a, b, risk);
  double half_width = measured ? measured->high - centre : HUGE_VAL;
  // With one or two runs a side, Student's interval is absent or may span orders of magnitude.
  const Duration jitter =
      row.subject.kind == SubjectKind::kernel ? assumed_kernel_jitter : assumed_reading_jitter;
  const double assumed = std::log1p(assumed_noise + ns(jitter) / shorter) +
                         3 * (statistics::deviation_of(a) + statistics::deviation_of(b) + worst_error(row.a) +
                              worst_error(row.b));
  if (std::min(a.size(), b.size()) < 3 && assumed < half_width) {
    half_width = assumed;
    row.noise_assumed = true;
  }
  // A coarse timer gives equal values in every run, which is no proof of precision.
  half_width = std::min(half_width + std::log1p(ns(row.subject.step) / shorter), 20.0);
  row.relative = {std::expm1(centre), std::expm1(centre - half_width), std::expm1(centre + half_width)};
}

Change change_of(const ComparedSubject& row, double threshold) {
  if (row.a.empty()) return Change::only_in_b;
  if (row.b.empty()) return Change::only_in_a;
  if (!row.relative) return Change::ambiguous;
  const statistics::Estimate& relative = *row.relative;
  if (relative.low > 0 && relative.value >= threshold) return Change::slower;
  if (relative.high < 0 && relative.value <= -threshold) return Change::faster;
  return relative.low >= -threshold && relative.high <= threshold ? Change::same : Change::ambiguous;
}

void judge_rows(std::vector<ComparedSubject>& rows, double threshold) {
  std::map<SubjectKind, std::size_t> family_size;
  for (const ComparedSubject& row : rows) family_size[row.subject.kind] += !row.a.empty() && !row.b.empty();
  for (ComparedSubject& row : rows) {
    if (!row.a.empty()) row.a_typical = statistics::nearest_duration(statistics::mean_of(typical_ns(row.a)));
    if (!row.b.empty()) row.b_typical = statistics::nearest_duration(statistics::mean_of(typical_ns(row.b)));
    if (!row.a.empty() && !row.b.empty()) {
      estimate_change(row, (1 - comparison_confidence) / family_size[row.subject.kind]);
    }
    row.change = change_of(row, threshold);
    if (row.change == Change::slower || row.change == Change::faster) {
      row.cause = explain_difference(row.subject.kind, row.a, row.b);
    }
  }
  std::stable_sort(rows.begin(), rows.end(), [](const ComparedSubject& x, const ComparedSubject& y) {
    return std::pair(x.subject.kind, !x.cause) < std::pair(y.subject.kind, !y.cause);
  });
}

void add_rows(Comparison& comparison, std::vector<RunSubject> a, std::vector<RunSubject> b,
              const std::optional<SweepPoint>& point) {
  const auto add = [&](RunSubject& subject, std::vector<RunValue> of_a, std::vector<RunValue> of_b) {
    if (subject.kind == SubjectKind::printed) return;
    comparison.subjects.push_back(
        {subject, point ? point->name + "=" + point->value : "", std::move(of_a), std::move(of_b)});
  };
  const auto matches = match_subjects(a, b);
  for (std::size_t i = 0; i < b.size(); ++i) {
    if (matches[i] != no_id && b[i].kind == SubjectKind::kernel && b[i].name != a[matches[i]].name) {
      comparison.notes.push_back(
          fmt::format("The kernel {} is taken for {} renamed, since it is launched as often.", b[i].name,
                      a[matches[i]].name));
    }
    add(b[i], matches[i] == no_id ? std::vector<RunValue>() : std::exchange(a[matches[i]].values, {}),
        std::exchange(b[i].values, {}));
  }
  for (RunSubject& subject : a) {
    if (!subject.values.empty()) add(subject, std::exchange(subject.values, {}), {});
  }
}

/// Like is compared with like where both sides have it, since tracing moves readings.
Measured runs_to_measure(const RunGroup& a, const RunGroup& b) {
  const bool both_traced = !a.traced.empty() && !b.traced.empty();
  if (!both_traced && !a.untraced.empty() && !b.untraced.empty()) return {a.untraced, b.untraced};
  return {a.measured(), b.measured()};
}

void note_unfinished(std::vector<std::string>& notes, const char* side, const RunGroup& group) {
  if (group.unfinished.empty()) return;
  const bool measured = group.measured().front() == group.unfinished.front();
  notes.push_back(fmt::format("{}: {} failed or incomplete, and {}.", side,
                              counted(group.unfinished.size(), "run is", "runs are"),
                              measured ? "measured for want of a complete one" : "left out"));
}

std::string headline_of(const Comparison& comparison) {
  std::map<Change, std::size_t> counts;
  for (const ComparedSubject& row : comparison.subjects) ++counts[row.change];
  if (counts[Change::only_in_a] + counts[Change::only_in_b] == comparison.subjects.size()) {
    return "Nothing to compare: no stopwatch or kernel is on both sides.";
  }
  std::vector<std::string> parts;
  for (const Change change : {Change::slower, Change::faster, Change::ambiguous, Change::same}) {
    if (counts[change] > 0) parts.push_back(fmt::format("{} {}", counts[change], name_of(change)));
  }
  return fmt::format("B against A: {} ({} against {}).", fmt::join(parts, ", "),
                     counted(comparison.b_runs, "run", "runs"), comparison.a_runs);
}

}  // namespace

std::string_view name_of(Change change) {
  constexpr std::array<std::string_view, 6> names{"same",   "ambiguous", "faster",
                                                  "slower", "only-in-a", "only-in-b"};
  return names[static_cast<std::size_t>(change)];
}

std::string format_relative(const statistics::Estimate& relative) {
  return fmt::format("{:+.1f}% ({:+.1f}% to {:+.1f}%)", 100 * relative.value, 100 * relative.low,
                     100 * relative.high);
}

Comparison compare(const Runs& a, const Runs& b, const CompareOptions& options) {
  Comparison comparison{.threshold = options.threshold};
  Measured all;
  std::vector<RunGroup> a_groups = group_runs(a);
  for (const RunGroup& of_b : group_runs(b)) {
    const auto of_a = std::find_if(a_groups.begin(), a_groups.end(),
                                   [&of_b](const RunGroup& group) { return group.point == of_b.point; });
    if (of_a == a_groups.end()) {
      add_rows(comparison, {}, subjects_of(b, of_b.measured(), Grouping::with_groups), of_b.point);
      continue;
    }
    const Measured measured = runs_to_measure(*of_a, of_b);
    add_rows(comparison, subjects_of(a, measured.a, Grouping::with_groups),
             subjects_of(b, measured.b, Grouping::with_groups), of_b.point);
    all.a.insert(all.a.end(), measured.a.begin(), measured.a.end());
    all.b.insert(all.b.end(), measured.b.begin(), measured.b.end());
    note_unfinished(comparison.notes, "A", *of_a);
    note_unfinished(comparison.notes, "B", of_b);
    a_groups.erase(of_a);
  }
  for (const RunGroup& left : a_groups)
    add_rows(comparison, subjects_of(a, left.measured(), Grouping::with_groups), {}, left.point);

  judge_rows(comparison.subjects, options.threshold);
  comparison.a_runs = all.a.size();
  comparison.a_incomplete = !std::all_of(all.a.begin(), all.a.end(),
                                         [&a](std::uint32_t run) { return ran_to_end(*a[run]->trace); });
  comparison.b_runs = all.b.size();
  comparison.conditions = condition_changes(a, all.a, b, all.b, comparison.subjects);
  if (std::any_of(comparison.subjects.begin(), comparison.subjects.end(),
                  [](const ComparedSubject& row) { return row.noise_assumed; })) {
    comparison.notes.push_back(fmt::format(
        "So few runs cannot show the noise between runs, so {:.0f}% is assumed and a small change cannot be "
        "proved. Record each side with --runs 5.",
        100 * assumed_noise));
  }
  comparison.headline = headline_of(comparison);
  return comparison;
}

}  // namespace truelap::runs
