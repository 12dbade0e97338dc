// Hardware counters, as their source gave them.
#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// Each counter's mean over the launches of each kernel.
Table mean_metric_table(const RunReport& run, Depth depth);
Items mean_metric_data(const RunReport& run);

/// Each counter of each profiled launch, in all runs.
Table metric_table(const Report& report);

}  // namespace truelap::sections
