#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// A row for each of the run's first kernels, in their order.
Table kernel_table(const Report& report, std::size_t run, Depth depth);

/// Absent if no duration is known.
std::optional<Bars> kernel_bars(const RunReport& run);

/// The same kernel as another profiler measured it, or null.
const runs::ProfiledKernel* profiled_as(const Report& report, std::size_t run, const KernelRow& kernel);

/// "gemm  (132,1,1) x (256,1,1)"
std::string kernel_title(const std::string& name, const std::string& shape);

/// A chart with a sentence on what it shows.
struct RemarkedPlot {
  Plot plot;
  std::string remark;
};

/// A kernel's duration against the SM clock, in this run and the others.
RemarkedPlot clock_plot(const Report& report, std::size_t run, const KernelRow& kernel);

}  // namespace truelap::sections
