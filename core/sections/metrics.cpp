#include "core/sections/metrics.h"

#include <fmt/format.h>

namespace truelap::sections {
namespace {

/// Nsight Compute's full set has a thousand counters for each kernel.
constexpr std::size_t most_counters_on_screen = 30, most_counters_on_page = 200;
/// Beside a counter's own long name.
constexpr std::size_t longest_counted_kernel = 40;

struct MeanMetric {
  std::size_t kernel = 0;  ///< Into `RunReport::kernels`.
  Metric metric;
};

/// In the order of the kernels, and then of the source.
std::vector<MeanMetric> mean_metrics(const RunReport& run) {
  std::vector<std::vector<const KernelSummary*>> by_work(run.trace().works.size());
  for (const KernelSummary& summary : run.trace().summaries) by_work[summary.work].push_back(&summary);
  std::vector<MeanMetric> means;
  std::vector<double> launches;
  for (std::size_t kernel = 0; kernel < run.kernels.size(); ++kernel) {
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
    for (const KernelSummary* summary : by_work[run.kernels[kernel].work]) {
      const auto weight = static_cast<double>(summary->launches);
      for (const Metric& metric : summary->metrics) {
        const auto [place, is_new] = places.try_emplace({metric.name, metric.unit}, means.size());
        if (is_new) means.push_back({kernel, metric});
        launches.resize(means.size());
        double& mean = means[place->second].metric.value;
        mean += (metric.value - mean) * weight / std::max(launches[place->second] += weight, 1.0);
      }
    }
  }
  return means;
}

Cell metric_cell(const Metric& metric) {
  return {fmt::format("{:.12g}", metric.value), metric.value};
}

}  // namespace

Table mean_metric_table(const RunReport& run, Depth depth) {
  const std::vector<MeanMetric> means = mean_metrics(run);
  const std::size_t shown =
      std::min(means.size(), depth == Depth::screen ? most_counters_on_screen : most_counters_on_page);
  Table table{{{"Kernel"}, {"Grid x block"}, {"Counter"}, {"Unit"}, {"Mean per launch", Column::number}},
              {},
              "Counters",
              left_out_note(shown, means.size())};
  for (const auto& [index, metric] : std::span(means).first(shown)) {
    const KernelRow& kernel = run.kernels[index];
    table.rows.push_back({shortened(short_name(kernel.name), longest_counted_kernel), kernel.shape,
                          metric.name, metric.unit, metric_cell(metric)});
  }
  return table;
}

Items mean_metric_data(const RunReport& run) {
  return items_of(mean_metrics(run), [](const MeanMetric& mean) {
    return Members{{"kernel", mean.kernel},
                   {"name", mean.metric.name},
                   {"unit", mean.metric.unit},
                   {"value", mean.metric.value}};
  });
}

Table metric_table(const Report& report) {
  Table table{{{"Entry", Column::number},
               {"Kernel"},
               {"Metric", Column::wide_words},
               {"Per launch", Column::number},
               {"Unit"}}};
  std::uint64_t entry = 0;
  for (const RunReport& run : report.runs) {
    const Trace& trace = run.trace();
    for (const KernelSummary& summary : trace.summaries) {
      const Cell number = Cell::count(++entry);
      const std::string kernel = demangle(trace.names[trace.works[summary.work].name]);
      for (const Metric& metric : summary.metrics)
        table.rows.push_back({number, kernel, metric.name, metric_cell(metric), metric.unit});
    }
  }
  return table;
}

}  // namespace truelap::sections
