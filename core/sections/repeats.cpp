#include "core/sections/repeats.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/sections/runs_data.h"
#include "core/sections/stopwatch.h"
#include "core/sections/timing_charts.h"

namespace truelap::sections {
namespace {

using runs::Repeated;

/// One run's value, and the set of runs that it is drawn with.
struct RunSample {
  const runs::RunValue* value = nullptr;
  std::size_t group = 0;
  std::string group_name;
};

std::vector<RunSample> samples_of(const Repeated& repeated) {
  std::vector<RunSample> samples;
  const std::vector<runs::Mode>& modes = repeated.modes;
  for (const runs::RunValue& value : repeated.subject.values) {
    const auto mode = std::ranges::find_if(
        modes, [&](const runs::Mode& one) { return std::ranges::count(one.runs, value.run) > 0; });
    std::string name = modes.empty() ? "Runs" : "In no mode";
    if (mode != modes.end()) {
      name = "Mode at " + format_duration(mode->typical);
      if (mode->cause && !mode->cause->id.empty()) name.append(": ").append(mode->cause->id);
    }
    samples.push_back({&value, static_cast<std::size_t>(mode - modes.begin()), name});
  }
  if (repeated.tracing) {
    for (const runs::RunValue& value : repeated.tracing->untraced)
      samples.push_back({&value, modes.size() + 1, "Untraced"});
  }
  std::ranges::sort(samples, {}, [](const RunSample& sample) { return sample.value->run; });
  return samples;
}

Section repeats_section(const Report& report, const runs::Repeats& repeats, Depth depth) {
  const runs::RunGroup& group = repeats.group;
  Section section{"Across " + counted(group.traced.size() + group.untraced.size(), "run", "runs")};
  if (group.point) section.title += fmt::format(" at {}={}", group.point->name, group.point->value);
  if (!group.unfinished.empty())
    section.title += fmt::format(" (failed or incomplete: {})", wording::describe_runs(group.unfinished));
  std::size_t kernels = 0;
  for (const Repeated& repeated : repeats.subjects) {
    if (repeated.subject.kind == runs::SubjectKind::kernel && ++kernels > most_kernels_told &&
        !repeated.finding)
      continue;
    // The sweep's own section has each point's figures.
    if (group.point && !repeated.finding && !repeated.tracing) continue;
    Section own = repeated_section(repeated);
    if (depth >= Depth::charts && repeated.finding)
      own.blocks.emplace_back(strip_plot(report, repeated, own.title));
    section.blocks.emplace_back(std::move(own));
  }
  return section;
}

Members repeated_data(const Repeated& repeated) {
  const auto mode = [](const runs::Mode& one) {
    return Members{
        {"runs", items_of(one.runs)}, {"typical_ns", one.typical}, {"cause", cause_data(one.cause)}};
  };
  Data tracing;
  if (const auto& shift = repeated.tracing) {
    tracing = Members{{"untraced_ns", shift->untraced_typical},
                      {"shift_ns", shift->shift},
                      {"interval_ns", estimate_data(shift->interval_ns)},
                      {"values", items_of(shift->untraced, value_data)}};
  }
  return subject_data(repeated.subject, {{"typical_ns", repeated.typical},
                                         {"within_ns", repeated.within},
                                         {"between_ns", repeated.between},
                                         {"values", items_of(repeated.subject.values, value_data)},
                                         {"modes", items_of(repeated.modes, mode)},
                                         {"tracing", std::move(tracing)},
                                         {"summary", wording::summary_of(repeated)}});
}

}  // namespace

Section repeated_section(const Repeated& repeated) {
  Section section{repeated.subject.title(), {Paragraph{wording::summary_of(repeated)}}};
  if (repeated.finding) {
    const wording::Told told = wording::tell(*repeated.finding, repeated.modes);
    section.blocks.emplace_back(callout_of(*repeated.finding, told.message, told.fix));
  } else {
    section.blocks.emplace_back(
        Paragraph{"Conditions: " + describe(mean_state(repeated.subject.values)) + "."});
  }
  return section;
}

std::vector<std::uint32_t> runs_shown(const Repeated& repeated) {
  std::vector<std::uint32_t> shown;
  for (const RunSample& sample : samples_of(repeated)) shown.push_back(sample.value->run);
  return shown;
}

Plot strip_plot(const Report& report, const Repeated& repeated, const std::string& title) {
  constexpr std::size_t most_points = 1000;  // A strip is a few dozen pixels wide.
  constexpr double strip_width = 0.6;        // Of its column.
  const runs::Runs all = runs_of(report);
  Plot plot{title + " by run", {"Run", Axis::whole}, {"Duration"}};
  for (const RunSample& sample : samples_of(repeated)) {
    plot.series.resize(std::max(plot.series.size(), sample.group + 1));
    Series& series = plot.series[sample.group];
    series.name = sample.group_name;
    series.tone = nth_tone(sample.group);
    series.variant = static_cast<int>(sample.group);
    const auto column = static_cast<double>(plot.x.names.size());
    plot.x.names.push_back(std::to_string(sample.value->run + 1));
    // Across its strip a run's measurements stand in order of time, which also keeps them apart.
    const std::vector<Duration> measured = measurements_of(all, repeated.subject.kind, *sample.value);
    for (std::size_t index = 0; index < measured.size(); index += measured.size() / most_points + 1) {
      series.x.push_back(column + strip_width * ((index + 0.5) / measured.size() - 0.5));
      series.y.push_back(static_cast<double>(ns(measured[index])));
    }
  }
  return plot;
}

Plot run_histograms(const Report& report, const Repeated& repeated, const std::string& title) {
  const runs::Runs all = runs_of(report);
  const std::vector<RunSample> samples = samples_of(repeated);
  std::vector<std::vector<Duration>> measured(samples.size());
  std::vector<const std::vector<Duration>*> values;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    measured[index] = measurements_of(all, repeated.subject.kind, *samples[index].value);
    values.push_back(&measured[index]);
  }
  Plot plot{"Histograms of " + title + " by run",
            {"Duration"},
            {"Count", Axis::whole, false, true},
            binned(values, false)};
  for (std::size_t index = 0; index < samples.size(); ++index) {
    plot.series[index].name = fmt::format("Run {}", samples[index].value->run + 1);
    plot.series[index].tone = nth_tone(index);
  }
  return plot;
}

void add_repeats(Document& document, const Report& report, const Options& options) {
  for (const runs::Repeats& repeats : report.repeats) {
    Section section = repeats_section(report, repeats, options.depth);
    if (!section.blocks.empty()) document.blocks.emplace_back(std::move(section));
  }
  document.data.push_back({"repeats", items_of(report.repeats, [](const runs::Repeats& repeats) {
                             const runs::RunGroup& group = repeats.group;
                             return Members{{"at", group.point ? text_or_null(group.point->value) : Data()},
                                            {"traced_runs", items_of(group.traced)},
                                            {"untraced_runs", items_of(group.untraced)},
                                            {"unfinished_runs", items_of(group.unfinished)},
                                            {"subjects", items_of(repeats.subjects, repeated_data)}};
                           })});
}

}  // namespace truelap::sections
