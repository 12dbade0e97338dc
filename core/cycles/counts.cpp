#include "core/cycles/counts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/analysis/work/conditions.h"
#include "core/analysis/work/kernel_table.h"
#include "core/model/text.h"

namespace truelap::cycles {
namespace {

/// Looks a summary's metrics up by the names that CUPTI, Nsight Compute and nvprof give them.
class MetricReader {
 public:
  explicit MetricReader(const KernelSummary& summary) : metrics_(summary.metrics) {}

  std::optional<double> first_of(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      for (const Metric& metric : metrics_) {
        if (metric.name == name && metric.value >= 0 && metric.value < 1e17) return metric.value;
      }
    }
    return std::nullopt;
  }

  std::optional<double> positive(std::initializer_list<std::string_view> names) const {
    const auto value = first_of(names);
    return value >= 1 ? value : std::nullopt;
  }

  /// The bytes of a counter and the rate of the same counter. Reads and writes count only if both have both.
  Traffic traffic(std::initializer_list<std::string_view> counters) const {
    Traffic sum{0, 0};
    for (const std::string_view name : counters) {
      const auto bytes = first_of({name});
      const auto rate = first_of({std::string(name) + ".per_second"});
      if (!bytes) return {};
      *sum.bytes += *bytes;
      sum.bytes_per_second =
          rate && sum.bytes_per_second ? *sum.bytes_per_second + *rate : std::optional<double>();
    }
    return sum;
  }

  Traffic nvprof_traffic(const std::string& level) const {
    for (const char* direction : {"_read_", "_write_"}) {
      const auto transactions = positive({level + direction + "transactions"});
      const auto rate = positive({level + direction + "throughput"});
      if (transactions && rate) return {*transactions * bytes_per_transaction, rate};
    }
    return {};
  }

 private:
  const std::vector<Metric>& metrics_;
};

void read_metrics(KernelCounts& counts, const KernelSummary& summary) {
  const MetricReader read(summary);
  counts.elapsed = {read.positive({"sm__cycles_elapsed.sum", "Total SM Elapsed Cycles", "elapsed_cycles_sm"}),
                    read.positive({"sm__cycles_elapsed.avg"}), read.positive({"sm__cycles_elapsed.min"}),
                    read.positive({"sm__cycles_elapsed.max", "gpc__cycles_elapsed.max", "Elapsed Cycles"})};
  counts.active = {read.first_of({"sm__cycles_active.sum", "active_cycles"}),
                   read.first_of({"sm__cycles_active.avg", "SM Active Cycles", "Average SM Active Cycles"}),
                   read.first_of({"sm__cycles_active.min"}), read.first_of({"sm__cycles_active.max"})};
  counts.l2 = read.traffic({"lts__t_bytes.sum"});
  if (!counts.l2.bytes) counts.l2 = read.nvprof_traffic("l2");
  counts.dram = read.traffic({"dram__bytes.sum"});
  if (!counts.dram.bytes) counts.dram = read.traffic({"dram__bytes_read.sum", "dram__bytes_write.sum"});
  if (!counts.dram.bytes) counts.dram = read.nvprof_traffic("dram");

  counts.sms = read.positive({"launch__sm_count", "# SMs", "device__attribute_multiprocessor_count"});
  counts.sampled_hz = read.positive(
      {"SM Frequency", "sm__cycles_elapsed.avg.per_second", "gpc__cycles_elapsed.avg.per_second"});
  counts.profiled_ns = read.positive({"gpu__time_duration.sum", "Duration"});
}

KernelCounts counts_of(const Trace& trace, const KernelSummary& summary) {
  const Work& work = trace.works[summary.work];
  KernelCounts counts{
      .name = demangle(trace.names[work.name]), .shape = work::shape_of(work), .launches = summary.launches};
  read_metrics(counts, summary);
  if (work.grid[0] > 0) counts.blocks = 1.0 * work.grid[0] * work.grid[1] * work.grid[2];
  if (!counts.profiled_ns && summary.total > 0ns && summary.launches > 0) {
    counts.profiled_ns = 1.0 * ns(*summary.total) / summary.launches;
  }
  if (summary.device != no_id) {
    const Device& device = trace.devices[summary.device];
    counts.device = device.name;
    if (!counts.sms && device.sm_count > 0) counts.sms = *device.sm_count;
    if (device.nominal_clock_hz > 0) counts.nominal_hz = *device.nominal_clock_hz;
  }
  return counts;
}

/// The launches of one kernel and shape in one run without counters.
struct Timed {
  std::string shape;
  const Trace* trace = nullptr;
  const work::ConditionIndex* conditions = nullptr;
  std::vector<OperationId> launches;
  double mean_ns = 0;
};

class TracedDurations {
 public:
  explicit TracedDurations(const Capture& capture) {
    conditions_.reserve(capture.runs.size());
    for (const auto& trace : capture.runs) {
      const auto has_metrics = [](const KernelSummary& summary) { return !summary.metrics.empty(); };
      if (std::any_of(trace->summaries.begin(), trace->summaries.end(), has_metrics)) continue;
      std::vector<std::vector<OperationId>> launches(trace->works.size());
      for (OperationId id = 0; id < trace->operations.size(); ++id)
        launches[trace->operations[id].work].push_back(id);
      const work::ConditionIndex& conditions = conditions_.emplace_back(*trace);
      for (const work::KernelRow& row : work::kernel_table(*trace)) {
        if (!(row.sum > 0ns) || row.launches == 0) continue;
        kernels_[row.name].push_back({row.shape, trace.get(), &conditions, std::move(launches[row.work]),
                                      1.0 * ns(*row.sum) / row.launches});
      }
    }
  }

  /// Our own counters are those of a kernel's first launches, so only those are `comparable`.
  void fill(KernelCounts& counts, const RunInfo& run, std::size_t comparable) const {
    const auto kernel = kernels_.find(counts.name);
    if (kernel == kernels_.end()) return;
    std::vector<double> durations;
    std::vector<work::GpuState> states;
    for (const Timed& timed : kernel->second) {
      if (!counts.shape.empty() && !timed.shape.empty() && timed.shape != counts.shape) continue;
      if (timed.trace->info.sweep != run.sweep) continue;
      if (timed.launches.empty()) durations.push_back(timed.mean_ns);
      for (std::size_t i = 0; i < std::min(comparable, timed.launches.size()); ++i) {
        durations.push_back(ns(timed.trace->operations[timed.launches[i]].interval().length()));
        states.push_back(timed.conditions->during(timed.launches[i]));
      }
    }
    const double sum = std::accumulate(durations.begin(), durations.end(), 0.0);
    if (sum > 0) counts.traced_ns = sum / durations.size();
    if (const auto mhz = mean_state(states).sm_mhz; mhz >= 1 && !counts.sampled_hz)
      counts.sampled_hz = *mhz * 1e6;
  }

 private:
  std::vector<work::ConditionIndex> conditions_;
  std::map<std::string, std::vector<Timed>> kernels_;
};

bool has_counters(const KernelCounts& c) {
  return c.elapsed.sum || c.elapsed.mean || c.elapsed.maximum || c.active.sum || c.active.mean ||
         c.active.maximum || c.l2.bytes_per_second || c.dram.bytes_per_second;
}

}  // namespace

std::string title_of(const KernelCounts& counts) {
  std::string title = counts.name.empty() ? "Typed numbers" : short_name(counts.name);
  if (!counts.shape.empty()) title += "  " + counts.shape;
  if (!counts.device.empty()) title += "  on " + counts.device;
  return title;
}

std::vector<KernelCounts> kernel_counts(const Capture& capture) {
  std::vector<KernelCounts> kernels;
  std::optional<TracedDurations> traced;
  for (const auto& trace : capture.runs) {
    for (const KernelSummary& summary : trace->summaries) {
      KernelCounts counts = counts_of(*trace, summary);
      if (!has_counters(counts)) continue;
      if (!traced) traced.emplace(capture);
      traced->fill(counts, trace->info, trace->info.kind == RunKind::counters ? summary.launches : SIZE_MAX);
      kernels.push_back(std::move(counts));
    }
  }
  return kernels;
}

}  // namespace truelap::cycles
