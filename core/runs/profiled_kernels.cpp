#include "core/runs/profiled_kernels.h"

#include <cmath>
#include <map>

#include "core/analysis/work/conditions.h"
#include "core/runs/kernel_identity.h"
#include "core/statistics/statistics.h"

namespace truelap::runs {
namespace {

/// Two durations within this fraction of each other agree.
constexpr double agreement = 0.05;
/// A clock that accounts for less of a gap than this is not worth naming as its cause.
constexpr double least_clock_share = 0.2;

struct WorkState {
  double mhz_sum = 0;
  double samples = 0;
  DeviceId device = no_id;

  void add(std::optional<double> mhz) {
    if (!mhz || *mhz <= 0) return;
    mhz_sum += *mhz;
    ++samples;
  }
  std::optional<double> mhz() const { return samples > 0 ? std::optional(mhz_sum / samples) : std::nullopt; }
};

std::optional<double> profiled_clock_mhz(const KernelSummary& summary) {
  for (const Metric& metric : summary.metrics) {
    const std::string_view name = metric.name;
    const bool is_sm_cycles = name == "Elapsed Cycles" || name.starts_with("sm__cycles_elapsed.") ||
                              name.starts_with("gpc__cycles_elapsed.");
    if (name == "SM Frequency" || (is_sm_cycles && name.ends_with(".avg.per_second")))
      return metric.value / 1e6;
    const bool is_per_sm = name == "Elapsed Cycles" || name.ends_with(".avg") || name.ends_with(".max");
    if (is_sm_cycles && is_per_sm && summary.total && *summary.total > 0ns) {
      return 1e3 * metric.value * static_cast<double>(summary.launches) / ns(*summary.total);
    }
  }
  return std::nullopt;
}

std::vector<WorkState> work_states(const Trace& trace) {
  std::vector<WorkState> states(trace.works.size());
  const work::ConditionIndex conditions(trace);
  for (OperationId id = 0; id < trace.operations.size(); ++id) {
    WorkState& state = states[trace.operations[id].work];
    state.device = trace.streams[trace.operations[id].stream].device;
    state.add(conditions.during(id).sm_mhz);
  }
  for (const KernelSummary& summary : trace.summaries) {
    states[summary.work].device = summary.device;
    states[summary.work].add(profiled_clock_mhz(summary));
  }
  return states;
}

std::string gpu_name(const Trace& trace, DeviceId device) {
  const std::string name = device == no_id ? "" : trace.devices[device].name;
  return name.starts_with("NVIDIA ") ? name.substr(7) : name;
}

ProfiledKernel with_cause(ProfiledKernel kernel) {
  const auto because = [&kernel](GapCause cause, Basis basis) {
    std::tie(kernel.cause, kernel.basis) = std::tie(cause, basis);
    return kernel;
  };
  const auto traced = static_cast<double>(ns(kernel.traced));
  const auto profiled = static_cast<double>(ns(kernel.profiled));
  if (std::abs(profiled - traced) <= agreement * traced) return because(GapCause::none, Basis::measured);
  // nvprof cuts long names short.
  if (!kernel.traced_gpu.starts_with(kernel.profiled_gpu) &&
      !kernel.profiled_gpu.starts_with(kernel.traced_gpu))
    return because(GapCause::other_gpu, Basis::measured);
  if (!kernel.traced_mhz || !kernel.profiled_mhz) return because(GapCause::unknown, Basis::unavailable);
  const double scaled = profiled * *kernel.profiled_mhz / *kernel.traced_mhz;
  kernel.at_traced_clock = statistics::nearest_duration(scaled);
  kernel.clock_share = (profiled - scaled) / (profiled - traced);
  if (kernel.clock_share < least_clock_share) return because(GapCause::unknown, Basis::unavailable);
  if (std::abs(scaled - traced) <= agreement * traced) return because(GapCause::clock, Basis::measured);
  return because(kernel.clock_share > 1 ? GapCause::clock : GapCause::partly_clock, Basis::inferred);
}

/// The timeline's kernels, found by another profiler's spelling of them.
class KernelFinder {
 public:
  explicit KernelFinder(const std::vector<KernelRow>& kernels) {
    for (const KernelRow& kernel : kernels) {
      KernelIdentity identity = identity_of(kernel.name);
      const Candidate candidate{&kernel, identity};
      by_shape_[{identity.function, kernel.shape}].push_back(candidate);
      if (!kernel.shape.empty()) by_shape_[{identity.function, ""}].push_back(candidate);
    }
  }

  /// Null unless exactly one fits.
  const KernelRow* find(const KernelRow& wanted) const {
    const KernelIdentity identity = identity_of(wanted.name);
    const auto candidates = by_shape_.find({identity.function, wanted.shape});
    if (candidates == by_shape_.end()) return nullptr;
    const KernelRow* found = nullptr;
    for (const Candidate& candidate : candidates->second) {
      if (!candidate.identity.may_be(identity)) continue;
      if (found != nullptr) return nullptr;
      found = candidate.kernel;
    }
    return found;
  }

 private:
  struct Candidate {
    const KernelRow* kernel;
    KernelIdentity identity;
  };
  std::map<std::pair<std::string, std::string>, std::vector<Candidate>> by_shape_;
};

}  // namespace

std::string_view name_of(GapCause cause) {
  constexpr std::array names{"none", "other-gpu", "clock", "partly-clock", "unknown"};
  return names[static_cast<std::size_t>(cause)];
}

ProfiledKernels match_profiled_kernels(const Capture& capture,
                                       const std::vector<std::vector<KernelRow>>& kernels) {
  ProfiledKernels result{.unmatched = std::vector<std::uint64_t>(capture.runs.size())};
  const auto found = std::ranges::find_if(capture.runs, [](const auto& run) {
    return run->info.kind != RunKind::counters && !run->operations.empty();
  });
  if (found == capture.runs.end()) return result;
  const auto timeline = static_cast<std::uint32_t>(found - capture.runs.begin());
  std::optional<KernelFinder> finder;
  std::vector<WorkState> traced_states;
  for (std::uint32_t run = 0; run < capture.runs.size(); ++run) {
    const Trace& table = *capture.runs[run];
    if (table.info.kind != RunKind::summary || kernels[run].empty() || !kernels[run][0].sum) continue;
    if (!finder) {
      finder.emplace(kernels[timeline]);
      traced_states = work_states(**found);
    }
    const std::vector<WorkState> states = work_states(table);
    for (const KernelRow& row : kernels[run]) {
      const KernelRow* traced = finder->find(row);
      if (traced == nullptr || !traced->spread || !traced->sum || !row.sum) {
        ++result.unmatched[run];
        continue;
      }
      result.matched.push_back(with_cause(
          {traced->name, traced->shape, table.info.tool, timeline, run,
           row.spread ? traced->spread->median : *traced->sum / static_cast<std::int64_t>(traced->launches),
           row.spread ? row.spread->median : *row.sum / static_cast<std::int64_t>(row.launches),
           traced_states[traced->work].mhz(), states[row.work].mhz(),
           gpu_name(**found, traced_states[traced->work].device), gpu_name(table, states[row.work].device)}));
    }
  }
  return result;
}

}  // namespace truelap::runs
