// A stopwatch's readings beside its work and its partner's. `timings` is from `timings_of`, and not empty.
#pragma once

#include "core/analysis/timings.h"
#include "core/sections/sections.h"

namespace truelap::sections {

using Timings = std::vector<analysis::TimingSeries>;

struct TimingChoices {
  bool log_time = false;
  bool log_count = false;
  bool differences = false;  ///< The timings are less the GPU's work.
  bool steady_only = false;
};

Plot histogram_plot(const Stopwatch& stopwatch, const Timings& timings, const TimingChoices& choices);
Plot over_time_plot(const Analysis& analysis, const Stopwatch& stopwatch, const Timings& timings,
                    const TimingChoices& choices);
Table percentile_table(const Timings& timings);

/// Histograms on shared bins, with no names or tones. There is at least one value.
std::vector<Series> binned(const std::vector<const std::vector<Duration>*>& values, bool logarithmic);

}  // namespace truelap::sections
