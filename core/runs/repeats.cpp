#include "core/runs/repeats.h"

#include <algorithm>
#include <cmath>

namespace truelap::runs {
namespace {

/// Of the interval round the shift that tracing causes.
constexpr double tracing_risk = 0.05;
// Launch latency alone differs by about this much from one process to the next.
constexpr Duration least_mode_gap = 2us;

std::vector<Mode> modes_of(const RunSubject& subject) {
  std::vector<Mode> modes;
  std::vector<RunValue> fastest;
  const double least_gap = ns(std::max(least_mode_gap, 2 * subject.step));
  for (const auto& members : statistics::find_modes(typical_ns(subject.values), least_gap)) {
    Mode& mode = modes.emplace_back();
    std::vector<RunValue> values;
    for (const std::uint32_t member : members) {
      values.push_back(subject.values[member]);
      mode.runs.push_back(values.back().run);
    }
    mode.typical = statistics::nearest_duration(statistics::mean_of(typical_ns(values)));
    if (fastest.empty()) {
      fastest = std::move(values);
    } else {
      mode.cause = explain_difference(subject.kind, fastest, values);
    }
  }
  return modes;
}

Finding multimodal_finding(const std::vector<Mode>& modes) {
  Finding finding{.id = "multimodal", .size = modes.back().typical - modes.front().typical};
  finding.with("modes", modes.size())
      .with("fastest", modes.front().typical)
      .with("slowest", modes.back().typical);
  if (const std::optional<Cause>& cause = modes.back().cause; cause && !cause->id.empty())
    finding.with("cause", std::string(cause->id));
  return finding;
}

/// Takes the untraced values out of `subject`, if it has traced ones as well.
std::optional<TracingShift> split_off_untraced(RunSubject& subject, const Runs& runs) {
  auto& values = subject.values;
  const auto untraced = std::stable_partition(values.begin(), values.end(), [&runs](const RunValue& value) {
    return runs[value.run]->trace->info.kind != RunKind::readings_only;
  });
  if (untraced == values.begin() || untraced == values.end()) return std::nullopt;
  TracingShift tracing{.untraced = {untraced, values.end()}};
  values.erase(untraced, values.end());
  tracing.untraced_typical = statistics::nearest_duration(statistics::mean_of(typical_ns(tracing.untraced)));
  tracing.shift =
      statistics::nearest_duration(statistics::mean_of(typical_ns(values))) - tracing.untraced_typical;
  tracing.interval_ns =
      statistics::difference_of_means(typical_ns(tracing.untraced), typical_ns(values), tracing_risk);
  return tracing;
}

Repeated repeated_of(RunSubject subject, const Runs& runs) {
  Repeated repeated{.tracing = split_off_untraced(subject, runs)};
  double variances = 0;
  for (const RunValue& value : subject.values) variances += std::pow(ns(value.spread), 2);
  repeated.typical = statistics::nearest_duration(statistics::mean_of(typical_ns(subject.values)));
  repeated.within = statistics::nearest_duration(std::sqrt(variances / subject.values.size()));
  repeated.between = statistics::nearest_duration(statistics::deviation_of(typical_ns(subject.values)));
  repeated.modes = modes_of(subject);
  repeated.subject = std::move(subject);

  if (!repeated.modes.empty()) repeated.finding = multimodal_finding(repeated.modes);
  return repeated;
}

}  // namespace

std::vector<Repeats> analyse_repeats(const Runs& runs) {
  std::vector<Repeats> all;
  for (const RunGroup& group : group_runs(runs)) {
    std::vector<std::uint32_t> chosen = group.traced;
    chosen.insert(chosen.end(), group.untraced.begin(), group.untraced.end());
    if (chosen.size() < 2) continue;
    Repeats& repeats = all.emplace_back(Repeats{.group = group});
    for (RunSubject& subject : subjects_of(runs, chosen)) {
      if (subject.kind != SubjectKind::printed)
        repeats.subjects.push_back(repeated_of(std::move(subject), runs));
    }
  }
  return all;
}

}  // namespace truelap::runs
