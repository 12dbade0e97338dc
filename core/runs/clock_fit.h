// A kernel's duration against the SM clock.
#pragma once

#include "core/analysis/work/kernel_table.h"

namespace truelap::runs {

struct ClockedLaunch {
  double mhz = 0;
  Duration duration{};
};

/// Evenly spaced launches of the kernel, of those during which the clock was sampled.
std::vector<ClockedLaunch> clocked_launches(const Trace& trace, const work::KernelRow& kernel);

/// Nanoseconds times MHz of the median of at least one launch. A kernel bound by the clock takes that over
/// it.
double typical_cycles(const std::vector<ClockedLaunch>& launches);

}  // namespace truelap::runs
