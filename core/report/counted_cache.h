#pragma once

#include "core/analysis/analysis.h"
#include "core/cycles/reconcile.h"

namespace truelap::report {

/// Another run's counters settle what a run can only suspect: gives `warm-cache` to each stopwatch that
/// prints a bandwidth whose kernel hardly reaches DRAM.
void add_counted_cache_findings(Analysis& analysis, const std::vector<cycles::Reconciliation>& kernels);

/// The counters of the kernel that takes most of a stopwatch's typical reading, or null.
const cycles::KernelCounts* counts_of(const Analysis& analysis, const Stopwatch& stopwatch,
                                      const std::vector<cycles::Reconciliation>& kernels);

/// That kernel's name and shape, as a kernel table has them; empty if it has none.
std::pair<std::string, std::string> main_kernel_of(const Analysis& analysis, const Stopwatch& stopwatch);

}  // namespace truelap::report
