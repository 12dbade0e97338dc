#include "core/sections/sweep.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/sections/runs_data.h"

namespace truelap::sections {
namespace {

using runs::SweepSeries;
using statistics::LineFit;
using statistics::nearest_duration;

/// More cannot be told apart by tone and marker.
constexpr std::size_t most_sweep_series = 9;
/// Three such names fit across a legend.
constexpr std::size_t longest_series_name = 44;

Series fitted_line(const SweepSeries& swept, const LineFit& fit, Series line) {
  constexpr int steps = 40;
  line.shape = Series::line;
  const double first = swept.samples.front().x;
  for (int step = 0; step <= steps; ++step) {
    // Squared steps keep the line smooth on a logarithmic axis too.
    const double x = first + (swept.samples.back().x - first) * step * step / (steps * steps);
    line.x.push_back(x);
    line.y.push_back(fit.intercept.value + fit.slope.value * x);
  }
  return line;
}

Section series_section(const runs::Sweep& sweep, const SweepSeries& series) {
  std::vector<std::string> points;
  std::vector<double> at_point;
  for (std::size_t i = 0; i < series.samples.size(); ++i) {
    const runs::SweepSample& sample = series.samples[i];
    at_point.push_back(ns(sample.y));
    if (i + 1 < series.samples.size() && series.samples[i + 1].x == sample.x) continue;
    points.push_back(
        fmt::format("{}={}: {}", sweep.parameter, sample.at,
                    format_duration(nearest_duration(statistics::mean_of(std::exchange(at_point, {}))))));
  }
  return {series.kind == runs::SubjectKind::printed ? "printed \"" + series.title + "\"" : series.title,
          {Paragraph{fmt::to_string(fmt::join(points, ", "))}, Paragraph{series.summary}}};
}

Members series_data(const SweepSeries& series) {
  const auto fitted = [&series](statistics::Estimate LineFit::*part) -> Data {
    if (!series.fit_ns) return {};
    const statistics::Estimate& estimate = (*series.fit_ns).*part;
    if (series.fit_ns->has_interval) return estimate_data(estimate);
    return Members{{"value", estimate.value}, {"low", {}}, {"high", {}}};
  };
  const auto sample = [](const runs::SweepSample& one) {
    return Members{{"run", one.run}, {"at", one.at}, {"ns", one.y}};
  };
  return {{"kind", name_of(series.kind)},
          {"id", series.id},
          {"title", series.title},
          {"trend", name_of(series.trend)},
          {"fixed_ns", fitted(&LineFit::intercept)},
          {"per_unit_ns", fitted(&LineFit::slope)},
          {"samples", items_of(series.samples, sample)},
          {"summary", series.summary}};
}

}  // namespace

Plot sweep_plot(const runs::Sweep& sweep, bool logarithmic, std::optional<std::size_t> selected) {
  Plot plot{"Timings against " + sweep.parameter,
            {sweep.parameter, sweep.numeric ? Axis::plain : Axis::whole, logarithmic && sweep.numeric},
            {"Duration", Axis::time, logarithmic, !logarithmic}};
  for (std::size_t index = 0; index < sweep.series.size(); ++index) {
    if (index >= most_sweep_series && index != selected) continue;
    const SweepSeries& swept = sweep.series[index];
    Series series{{},
                  selected && index != selected ? tone::faint : nth_tone(index),
                  Series::joined_points,
                  static_cast<int>(index)};
    if (swept.fit_ns) {
      plot.series.push_back(fitted_line(swept, *swept.fit_ns, series));
      series.shape = Series::points;
    }
    series.name = shortened(swept.title, longest_series_name);
    for (const runs::SweepSample& sample : swept.samples) {
      series.x.push_back(sample.x);
      series.y.push_back(static_cast<double>(ns(sample.y)));
      if (sweep.numeric) continue;
      const auto place = static_cast<std::size_t>(sample.x);
      plot.x.names.resize(std::max(plot.x.names.size(), place + 1));
      plot.x.names[place] = sample.at;
    }
    plot.series.push_back(std::move(series));
  }
  return plot;
}

Table sweep_table(const runs::Sweep& sweep) {
  Table table{{{"Timing", Column::wide_words},
               {"Trend"},
               {"Fixed", Column::time},
               {"Per " + sweep.parameter, Column::time}}};
  for (const SweepSeries& series : sweep.series) {
    const std::optional<LineFit>& fit = series.fit_ns;
    table.rows.push_back({{series.title, nth_tone(table.rows.size())},
                          name_of(series.trend),
                          fit ? Cell(nearest_duration(fit->intercept.value)) : Cell(),
                          fit ? Cell(nearest_duration(fit->slope.value)) : Cell()});
  }
  return table;
}

void add_sweep(Document& document, const Report& report, const Options& options) {
  document.data.push_back({"sweep", {}});
  if (!report.sweep) return;
  const runs::Sweep& sweep = *report.sweep;
  document.data.back().value =
      Members{{"parameter", sweep.parameter}, {"series", items_of(sweep.series, series_data)}};
  if (sweep.series.empty()) return;
  Section section{"Sweep of " + sweep.parameter};
  if (options.depth >= Depth::charts) section.blocks.emplace_back(sweep_plot(sweep));
  std::size_t kernels = 0;
  for (const SweepSeries& series : sweep.series) {
    if (series.kind != runs::SubjectKind::kernel || ++kernels <= most_kernels_told)
      section.blocks.emplace_back(series_section(sweep, series));
  }
  document.blocks.emplace_back(std::move(section));
}

}  // namespace truelap::sections
