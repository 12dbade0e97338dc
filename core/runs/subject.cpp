#include "core/runs/subject.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/analysis/work/kernel_table.h"
#include "core/model/text.h"
#include "core/statistics/statistics.h"

namespace truelap::runs {
namespace {

/// Of a Hopper card, and the finest of any.
constexpr Duration gpu_timer_step = 32ns;
/// Conditions are sampled ten times a second, so more states than this add nothing.
constexpr std::size_t states_per_subject = 256;

/// The rows [first, second) of `count` sorted ones.
std::pair<std::size_t, std::size_t> middle_half(std::size_t count) {
  const std::size_t cut = (count + 1) / 4;
  return {cut, count - cut};
}

RunValue summarise(std::uint32_t item, std::vector<Duration> durations) {
  std::sort(durations.begin(), durations.end());
  const auto [first, end] = middle_half(durations.size());
  double middle = 0;
  double total = 0;
  for (std::size_t i = 0; i < durations.size(); ++i) {
    total += ns(durations[i]);
    if (i >= first && i < end) middle += ns(durations[i]);
  }
  return {.item = item,
          .count = durations.size(),
          .typical = statistics::nearest_duration(middle / (end - first)),
          .spread = statistics::robust_deviation(durations),
          .total = statistics::nearest_duration(total)};
}

/// The mean of `state_of` over an even sample of `items`.
template <class StateOf>
work::GpuState sampled_state(const std::vector<std::uint32_t>& items, StateOf state_of) {
  std::vector<work::GpuState> states;
  for (std::size_t i = 0; i < items.size(); i += items.size() / states_per_subject + 1) {
    states.push_back(state_of(items[i]));
  }
  return work::mean_state(states);
}

std::vector<ReadingId> steady_readings(const Analysis& analysis, const Stopwatch& stopwatch,
                                       std::uint32_t group) {
  std::vector<ReadingId> steady;
  std::vector<ReadingId> obtained;
  for (const ReadingId id : group == no_id ? stopwatch.readings : stopwatch.groups[group].readings) {
    if (analysis.readings[id].failed) continue;
    obtained.push_back(id);
    if (analysis.readings[id].steady) steady.push_back(id);
  }
  return steady.empty() ? obtained : steady;
}

std::vector<Duration> values_of(const Analysis& analysis, const std::vector<ReadingId>& readings) {
  std::vector<Duration> values;
  values.reserve(readings.size());
  for (const ReadingId id : readings) values.push_back(analysis.readings[id].value);
  return values;
}

Ledger average_ledgers(const std::vector<Ledger>& ledgers) {
  Ledger mean;
  for (const TermInfo& info : all_terms) {
    double sum = 0;
    for (const Ledger& ledger : ledgers) sum += ns(ledger[info.term]);
    mean[info.term] = statistics::nearest_duration(sum / ledgers.size());
  }
  return mean;
}

void add_ledger(RunValue& value, const Analysis& analysis, std::vector<ReadingId> readings) {
  std::sort(readings.begin(), readings.end(), [&analysis](ReadingId a, ReadingId b) {
    return analysis.readings[a].value < analysis.readings[b].value;
  });
  const auto [first, end] = middle_half(readings.size());
  std::vector<Ledger> ledgers;
  double operations = 0;
  for (std::size_t i = first; i < end; ++i) {
    const Reading& reading = analysis.readings[readings[i]];
    if (reading.ledger_basis == Basis::unavailable) return;
    ledgers.push_back(reading.ledger);
    operations += reading.own.operations();
  }
  value.ledger = average_ledgers(ledgers);
  value.operations = operations / ledgers.size();
}

std::string kernels_among(const Trace& trace, const std::vector<OperationId>& operations) {
  std::set<NameId> ids;
  for (const OperationId operation : operations) {
    if (trace.work_of(operation).kind == WorkKind::kernel) ids.insert(trace.work_of(operation).name);
  }
  std::set<std::string_view> names;
  for (const NameId id : ids) names.insert(trace.names[id]);
  return fmt::to_string(fmt::join(names, "\n"));
}

void add_stopwatch(std::vector<RunSubject>& subjects, const Analysis& analysis,
                   const work::ConditionIndex& index, StopwatchId id, std::uint32_t group) {
  const Trace& trace = *analysis.trace;
  const Stopwatch& stopwatch = analysis.stopwatches[id];
  const auto readings = steady_readings(analysis, stopwatch, group);
  if (stopwatch.confidence == Confidence::low || stopwatch.owner == Owner::library || readings.empty())
    return;
  RunValue value = summarise(id, values_of(analysis, readings));
  value.group = group;
  add_ledger(value, analysis, readings);
  value.gpu = sampled_state(readings, [&](ReadingId each) {
    const spans::Reading& reading = analysis.spans().readings[each];
    return index.during(device_of(trace, reading), reading.window);
  });
  // Which group is the worst may change from run to run.
  const ReadingId sample = stopwatch.groups.empty() ? stopwatch.typical : readings.back();
  subjects.push_back(
      {.kind = SubjectKind::stopwatch,
       .id = stopwatch.id,
       .name = stopwatch.place,
       .detail = stopwatch.label.empty() ? stopwatch.timer : stopwatch.timer + ", " + stopwatch.label,
       .work = kernels_among(trace, detail_of(analysis, sample).operations),
       .step = stopwatch.kind == StopwatchKind::host ? trace.clocks[stopwatch.clock].step : gpu_timer_step,
       .values = {value},
       .group = group == no_id ? "" : stopwatch.groups[group].label});
}

void add_kernels(std::vector<RunSubject>& subjects, const Trace& trace, const work::ConditionIndex& index) {
  std::vector<std::vector<OperationId>> launches(trace.works.size());
  for (OperationId id = 0; id < trace.operations.size(); ++id)
    launches[trace.operations[id].work].push_back(id);

  for (const KernelRow& row : work::kernel_table(trace)) {
    if (!row.sum || row.launches == 0) continue;
    RunValue value{.item = row.work, .count = row.launches, .total = *row.sum};
    value.typical = statistics::nearest_duration(static_cast<double>(ns(*row.sum)) / row.launches);
    if (const auto& operations = launches[row.work]; !operations.empty()) {
      std::vector<Duration> durations;
      durations.reserve(operations.size());
      for (const OperationId id : operations) durations.push_back(trace.operations[id].interval().length());
      const RunValue traced = summarise(row.work, std::move(durations));
      value.typical = traced.typical;
      value.spread = traced.spread;
      value.gpu = sampled_state(operations, [&index](OperationId id) { return index.during(id); });
    }
    subjects.push_back({.kind = SubjectKind::kernel,
                        .id = row.name,
                        .name = short_name(row.name),
                        .detail = row.shape,
                        .step = gpu_timer_step,
                        .values = {value}});
  }
}

auto printed_key(const PrintedNumber& number) {
  return std::tie(number.label, number.stopwatch, number.statistic);
}

void add_printed(std::vector<RunSubject>& subjects, const Analysis& analysis) {
  std::map<std::tuple<std::string, StopwatchId, Statistic>, std::vector<std::uint32_t>> alike;
  for (std::uint32_t i = 0; i < analysis.printed.size(); ++i) {
    alike[printed_key(analysis.printed[i])].push_back(i);
  }
  for (const auto& [key, numbers] : alike) {
    const PrintedNumber& first = analysis.printed[numbers.front()];
    std::vector<Duration> values;
    for (const std::uint32_t i : numbers) values.push_back(analysis.printed[i].value);
    subjects.push_back({.kind = SubjectKind::printed,
                        .id = first.label,
                        .name = first.label,
                        .work = analysis.stopwatches[first.stopwatch].id,
                        .values = {summarise(numbers.front(), std::move(values))}});
  }
}

std::vector<RunSubject> subjects_of_run(const Runs& runs, std::uint32_t run, Grouping grouping) {
  const Analysis& analysis = *runs[run];
  const work::ConditionIndex index(*analysis.trace);
  std::vector<RunSubject> subjects;
  for (StopwatchId id = 0; id < analysis.stopwatches.size(); ++id) {
    add_stopwatch(subjects, analysis, index, id, no_id);
    const std::size_t groups = grouping == Grouping::with_groups ? analysis.stopwatches[id].groups.size() : 0;
    for (std::uint32_t group = 0; group < groups; ++group)
      add_stopwatch(subjects, analysis, index, id, group);
  }
  add_kernels(subjects, *analysis.trace, index);
  add_printed(subjects, analysis);
  for (RunSubject& subject : subjects) subject.values.front().run = run;
  return subjects;
}

}  // namespace

std::string_view name_of(SubjectKind kind) {
  constexpr std::array<std::string_view, 3> names{"stopwatch", "kernel", "printed"};
  return names[static_cast<std::size_t>(kind)];
}

std::vector<RunSubject> subjects_of(const Runs& runs, const std::vector<std::uint32_t>& chosen,
                                    Grouping grouping) {
  std::vector<RunSubject> all;
  for (const std::uint32_t run : chosen) {
    std::vector<RunSubject> subjects = subjects_of_run(runs, run, grouping);
    const auto matches = match_subjects(all, subjects);
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      if (matches[i] == no_id) {
        all.push_back(std::move(subjects[i]));
        continue;
      }
      RunSubject& known = all[matches[i]];
      known.values.push_back(subjects[i].values.front());
      if (known.work.empty()) known.work = subjects[i].work;
      if (known.kind == SubjectKind::kernel && known.detail != subjects[i].detail) known.detail.clear();
    }
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const RunSubject& a, const RunSubject& b) { return a.kind < b.kind; });
  return all;
}

std::vector<Duration> measurements_of(const Runs& runs, SubjectKind kind, const RunValue& value) {
  const Analysis& analysis = *runs[value.run];
  if (kind == SubjectKind::stopwatch) {
    return values_of(analysis, steady_readings(analysis, analysis.stopwatches[value.item], value.group));
  }
  std::vector<Duration> found;
  if (kind == SubjectKind::printed) {
    for (const PrintedNumber& number : analysis.printed) {
      if (printed_key(number) == printed_key(analysis.printed[value.item])) found.push_back(number.value);
    }
    return found;
  }
  const Operations& operations = analysis.trace->operations;
  for (OperationId id = 0; id < operations.size(); ++id) {
    if (operations[id].work == value.item) found.push_back(operations[id].interval().length());
  }
  return found.empty() ? std::vector{value.typical} : found;
}

std::vector<double> typical_ns(const std::vector<RunValue>& values) {
  std::vector<double> typical;
  typical.reserve(values.size());
  for (const RunValue& value : values) typical.push_back(ns(value.typical));
  return typical;
}

std::optional<Ledger> mean_ledger(const std::vector<RunValue>& values) {
  std::vector<Ledger> ledgers;
  for (const RunValue& value : values) {
    if (!value.ledger) return std::nullopt;
    ledgers.push_back(*value.ledger);
  }
  return average_ledgers(ledgers);
}

work::GpuState mean_state(const std::vector<RunValue>& values) {
  std::vector<work::GpuState> states;
  states.reserve(values.size());
  for (const RunValue& value : values) states.push_back(value.gpu);
  return work::mean_state(states);
}

}  // namespace truelap::runs
