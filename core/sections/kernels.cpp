#include "core/sections/kernels.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/runs/clock_fit.h"

namespace truelap::sections {
namespace {

/// A terminal's table and a chart show the kernels that matter; a page must still open in a browser.
constexpr std::size_t most_on_screen = 10, most_on_page = 200;
/// Beyond these a name would wrap a terminal's line, or crowd a page's table.
constexpr std::size_t longest_on_screen = 60, longest_on_page = 120;

std::string name_at(const KernelRow& kernel, Depth depth) {
  if (depth == Depth::screen) return shortened(short_name(kernel.name), longest_on_screen);
  return depth < Depth::window && kernel.name.size() > longest_on_page ? short_name(kernel.name)
                                                                       : kernel.name;
}

/// What a kernel that takes a fixed number of cycles would do, through the median launch.
Series constant_cycles(const std::vector<runs::ClockedLaunch>& launches, double low, double high) {
  constexpr int steps = 30;  // Enough for a smooth curve.
  const double cycles = typical_cycles(launches);
  Series line{"If it followed the clock", tone::neutral, Series::line, 1};
  for (int step = 0; step <= steps && low > 0 && low < high; ++step) {
    line.x.push_back(low + (high - low) * step / steps);
    line.y.push_back(cycles / line.x.back());
  }
  return line;
}

/// A file of totals has no timeline on which its copies would show.
std::string copies_in_summaries(const Trace& trace) {
  std::map<std::string_view, Duration> totals;
  for (const KernelSummary& summary : trace.summaries) {
    if (const Work& work = trace.works[summary.work]; !is_kernel_time(work.kind) && summary.total)
      totals[trace.names[work.name]] += *summary.total;
  }
  std::string text;
  for (const auto& [name, total] : totals)
    text += fmt::format("{}{} {}", text.empty() ? "Besides kernels: " : ", ", name, format_duration(total));
  return text.empty() ? text : text + ".";
}

}  // namespace

std::string kernel_title(const std::string& name, const std::string& shape) {
  return shape.empty() ? short_name(name) : short_name(name) + "  " + shape;
}

const runs::ProfiledKernel* profiled_as(const Report& report, std::size_t run, const KernelRow& kernel) {
  const auto found = std::ranges::find_if(report.profiled, [&](const runs::ProfiledKernel& one) {
    return one.traced_run == run && one.shape == kernel.shape && one.name == kernel.name;
  });
  return found == report.profiled.end() ? nullptr : &*found;
}

Table kernel_table(const Report& report, std::size_t run, Depth depth) {
  using work::Percentiles;
  const RunReport& of_run = report.runs[run];
  // In the window a row selects its launches, so each shape keeps its own.
  const std::vector<KernelRow> all =
      depth < Depth::window ? work::with_shapes_joined(of_run.kernels) : of_run.kernels;
  const std::span<const KernelRow> shown =
      std::span(all).first(std::min(all.size(), depth == Depth::screen  ? most_on_screen
                                                : depth < Depth::window ? most_on_page
                                                                        : all.size()));
  Table table{{{"Kernel", Column::wide_words},
               {"Grid x block", depth == Depth::screen ? Column::wide_words : Column::words},
               {"Launches", Column::number}},
              {},
              "Kernels",
              left_out_note(shown.size(), all.size())};
  if (const std::string copies = copies_in_summaries(of_run.trace()); !copies.empty())
    table.footnote += (table.footnote.empty() ? "" : " ") + copies;
  for (const KernelRow& kernel : shown)
    table.rows.push_back({name_at(kernel, depth), kernel.shape, Cell::count(kernel.launches)});
  // A column is left out if nothing is known of it.
  const auto add = [&](const char* title, Depth from, const auto& value_of) {
    if (depth < from || std::ranges::none_of(shown, [&](auto& one) { return value_of(one).has_value(); }))
      return;
    table.columns.push_back({title, Column::time});
    for (std::size_t row = 0; row < shown.size(); ++row) table.rows[row].emplace_back(value_of(shown[row]));
  };
  const auto percentile = [](Duration Percentiles::*member) {
    return [member](const KernelRow& one) {
      return one.spread ? std::optional(*one.spread.*member) : std::nullopt;
    };
  };
  add("Sum", Depth::screen, [](const KernelRow& one) { return one.sum; });
  add("Mean", Depth::window, [](const KernelRow& one) {
    return one.sum ? std::optional(*one.sum / static_cast<std::int64_t>(one.launches)) : std::nullopt;
  });
  add("Minimum", Depth::window, percentile(&Percentiles::minimum));
  add("Median", Depth::screen, percentile(&Percentiles::median));
  add("95th", Depth::page, percentile(&Percentiles::p95));
  add("99th", Depth::window, percentile(&Percentiles::p99));
  add("Maximum", Depth::window, percentile(&Percentiles::maximum));
  add("Profiled", Depth::window, [&](const KernelRow& one) {
    const runs::ProfiledKernel* other = profiled_as(report, run, one);
    return other != nullptr ? std::optional(other->profiled) : std::nullopt;
  });
  return table;
}

std::optional<Bars> kernel_bars(const RunReport& run) {
  Bars chart{"The largest sums of kernel durations"};
  for (const KernelRow& kernel : std::span(run.kernels).first(std::min(run.kernels.size(), most_on_screen))) {
    if (kernel.sum > 0ns)
      chart.bars.push_back({.title = short_name(kernel.name),
                            .total = Cell(kernel.sum).text,
                            .pieces = {{{}, kernel.sum.value_or(0ns), tone::kernel}}});
  }
  return chart.bars.empty() ? std::nullopt : std::optional(chart);
}

RemarkedPlot clock_plot(const Report& report, std::size_t run, const KernelRow& kernel) {
  Plot plot{"Duration of " + kernel_title(kernel.name, kernel.shape) + " against SM clock",
            {"SM clock (MHz)", Axis::plain},
            {"Duration"},
            {{"Other runs", nth_tone(0), Series::points, 1}, {"This run", tone::kernel}}};
  std::vector<runs::ClockedLaunch> all;
  for (const RunReport& each : report.runs) {
    const auto same = std::ranges::find_if(each.kernels, [&](const KernelRow& row) {
      return row.name == kernel.name && row.shape == kernel.shape;
    });
    if (same == each.kernels.end()) continue;
    Series& series = plot.series[&each == &report.runs[run] ? 1 : 0];
    for (const runs::ClockedLaunch& launch : runs::clocked_launches(each.trace(), *same)) {
      all.push_back(launch);
      series.x.push_back(launch.mhz);
      series.y.push_back(static_cast<double>(ns(launch.duration)));
    }
  }
  std::string remark = "The clock was not sampled while this kernel ran.";
  if (!all.empty()) {
    const auto [low, high] = std::ranges::minmax(all, {}, &runs::ClockedLaunch::mhz);
    remark = high.mhz - low.mhz < 1
                 ? fmt::format("The clock held at {:.0f} MHz, so it does not explain any spread.", low.mhz)
                 : fmt::format("The clock ran from {:.0f} to {:.0f} MHz.", low.mhz, high.mhz);
    plot.series.push_back(constant_cycles(all, low.mhz, high.mhz));
  }
  std::erase_if(plot.series, [](const Series& series) { return series.x.empty(); });
  return {std::move(plot), std::move(remark)};
}

}  // namespace truelap::sections
