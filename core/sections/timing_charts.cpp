#include "core/sections/timing_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/sections/palette.h"

namespace truelap::sections {
namespace {

std::vector<Rule> rules_of(const std::vector<Duration>& values) {
  constexpr std::size_t enough_for_p95 = 20;  // With fewer it is the maximum.
  std::vector<Rule> rules;
  const auto add = [&rules](const char* name, Duration value) {
    rules.push_back({static_cast<double>(ns(value)), fmt::format("{} {}", name, format_duration(value))});
  };
  for (const Duration mode : analysis::modes_of(values)) add("mode", mode);
  if (!rules.empty()) return rules;
  const work::Percentiles spread = work::percentiles_of(values);
  add(values.size() == 1 ? "read" : "median", spread.median);
  if (values.size() >= enough_for_p95) add("95th percentile", spread.p95);
  return rules;
}

Series as_timing(Series series, analysis::Timing timing) {
  series.name = title_of(timing);
  series.tone = tone_of(timing);
  series.variant = static_cast<int>(timing);
  return series;
}

}  // namespace

std::vector<Series> binned(const std::vector<const std::vector<Duration>*>& values, bool logarithmic) {
  // Enough to show a second mode, and no narrower than a few pixels.
  constexpr int fewest_bins = 48, most_bins = 120, bins_by_root = 4;
  Duration lowest = Duration::max();
  Duration highest = Duration::min();
  std::size_t most = 0;
  for (const std::vector<Duration>* one : values) {
    if (one->empty()) continue;
    const auto [low, high] = std::ranges::minmax(*one);
    lowest = std::min(lowest, low);
    highest = std::max(highest, high);
    most = std::max(most, one->size());
  }
  const analysis::Bins bins(
      lowest, highest, std::clamp(static_cast<int>(bins_by_root * std::sqrt(most)), fewest_bins, most_bins),
      logarithmic);
  std::vector<Series> all;
  for (const std::vector<Duration>* one : values) {
    Series series{.shape = Series::bins, .variant = static_cast<int>(all.size()), .y = bins.counts(*one)};
    for (int edge = 0; edge <= bins.size(); ++edge) series.x.push_back(bins.edge(edge));
    all.push_back(std::move(series));
  }
  return all;
}

Plot histogram_plot(const Stopwatch& stopwatch, const Timings& timings, const TimingChoices& choices) {
  std::vector<const std::vector<Duration>*> values;
  for (const analysis::TimingSeries& timing : timings) values.push_back(&timing.values);
  Plot plot{fmt::format("{} of {} ({}), {}", choices.differences ? "Difference from GPU work" : "Timings",
                        stopwatch.place, stopwatch.timer,
                        counted(stopwatch.readings.size(), "reading", "readings")),
            {choices.differences ? "Reading minus GPU work" : "Duration", Axis::time, choices.log_time},
            {"Readings", Axis::whole, choices.log_count, true},
            binned(values, choices.log_time)};
  for (std::size_t index = 0; index < timings.size(); ++index) {
    plot.series[index] = as_timing(std::move(plot.series[index]), timings[index].timing);
    if (timings[index].timing == analysis::timing_of(stopwatch.kind))
      plot.rules = rules_of(timings[index].values);
  }
  return plot;
}

Plot over_time_plot(const Analysis& analysis, const Stopwatch& stopwatch, const Timings& timings,
                    const TimingChoices& choices) {
  Plot plot{fmt::format("Readings of {} ({}) in order", stopwatch.place, stopwatch.timer),
            {"Reading", Axis::whole},
            {"Duration", Axis::time, choices.log_time}};
  for (const analysis::TimingSeries& timing : timings) {
    Series& series = plot.series.emplace_back(as_timing({}, timing.timing));
    for (std::size_t index = 0; index < timing.values.size(); ++index) {
      const std::uint32_t place = timing.places[index];
      if (choices.steady_only && !analysis.readings[stopwatch.readings[place]].steady) continue;
      series.x.push_back(place + 1);
      series.y.push_back(static_cast<double>(ns(timing.values[index])));
    }
  }
  return plot;
}

Table percentile_table(const Timings& timings) {
  Table table{{{"", Column::wide_words}}, {{"Minimum"}, {"Median"}, {"95th"}, {"99th"}, {"Maximum"}}};
  for (const analysis::TimingSeries& timing : timings) {
    const work::Percentiles spread = work::percentiles_of(timing.values);
    table.columns.push_back(
        {timing.timing == analysis::Timing::kernel ? "GPU work" : title_of(timing.timing), Column::time});
    std::size_t row = 0;
    for (const Duration value : {spread.minimum, spread.median, spread.p95, spread.p99, spread.maximum})
      table.rows[row++].emplace_back(value);
  }
  return table;
}

}  // namespace truelap::sections
