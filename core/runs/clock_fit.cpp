#include "core/runs/clock_fit.h"

#include "core/analysis/work/conditions.h"
#include "core/statistics/quantile.h"

namespace truelap::runs {

std::vector<ClockedLaunch> clocked_launches(const Trace& trace, const work::KernelRow& kernel) {
  constexpr std::uint64_t most_launches = 2000;  // More than a chart has room for.
  const work::ConditionIndex conditions(trace);
  const std::uint64_t stride = kernel.launches / most_launches + 1;
  std::vector<ClockedLaunch> launches;
  std::uint64_t seen = 0;
  for (OperationId id = 0; id < trace.operations.size(); ++id) {
    if (trace.operations[id].work != kernel.work || seen++ % stride != 0) continue;
    if (const std::optional<double> mhz = conditions.during(id).sm_mhz)
      launches.push_back({*mhz, trace.operations[id].interval().length()});
  }
  return launches;
}

double typical_cycles(const std::vector<ClockedLaunch>& launches) {
  std::vector<double> cycles;
  cycles.reserve(launches.size());
  for (const ClockedLaunch& launch : launches) cycles.push_back(launch.mhz * ns(launch.duration));
  return statistics::quantile(cycles, 50);
}

}  // namespace truelap::runs
