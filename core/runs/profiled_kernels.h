#pragma once

#include "core/runs/subject.h"

namespace truelap::runs {

/// Why two tools' durations of one kernel differ.
enum class GapCause : std::uint8_t { none, other_gpu, clock, partly_clock, unknown };
std::string_view name_of(GapCause cause);

/// A kernel that a capture has both on a timeline and in another profiler's table of durations.
struct ProfiledKernel {
  std::string name;
  std::string shape;
  std::string tool;
  std::uint32_t traced_run = 0;
  std::uint32_t profiled_run = 0;
  /// Medians, or means if the table has only a total.
  Duration traced{};
  Duration profiled{};
  std::optional<double> traced_mhz;  ///< The SM clock.
  std::optional<double> profiled_mhz;
  std::string traced_gpu;
  std::string profiled_gpu;

  GapCause cause = GapCause::none;
  Basis basis = Basis::measured;
  Duration at_traced_clock{};  ///< What the profiled cycles take there, if both clocks are known.
  double clock_share = 0;      ///< Of the gap, that the clock could account for.
};

struct ProfiledKernels {
  std::vector<ProfiledKernel> matched;
  std::vector<std::uint64_t> unmatched;  ///< By run: its kernels with no match, or with several.
};

/// Matches each summary run's kernels with the first timeline's, by name and launch shape. `kernels` has
/// each run's table.
ProfiledKernels match_profiled_kernels(const Capture& capture,
                                       const std::vector<std::vector<KernelRow>>& kernels);

}  // namespace truelap::runs
