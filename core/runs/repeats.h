#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/runs/cause.h"
#include "core/runs/run_group.h"
#include "core/statistics/statistics.h"

namespace truelap::runs {

/// Runs that read alike, and apart from the others.
struct Mode {
  std::vector<std::uint32_t> runs;
  Duration typical{};
  std::optional<Cause> cause;  ///< What separates it from the fastest mode, which has none.
};

/// How far tracing moved a stopwatch's reading.
struct TracingShift {
  std::vector<RunValue> untraced;  ///< From the --readings-only runs.
  Duration untraced_typical{};
  Duration shift{};
  std::optional<statistics::Estimate> interval_ns;  ///< 95%; absent with one run of each kind.
};

/// A stopwatch or kernel over the runs of one group.
struct Repeated {
  RunSubject subject;
  Duration typical{};       ///< The mean of the runs' typical values.
  Duration within{};        ///< The runs' own spreads, pooled.
  Duration between{};       ///< The standard deviation of the runs' typical values.
  std::vector<Mode> modes;  ///< Two or more, fastest first; or none.
  std::optional<TracingShift> tracing;

  std::optional<Finding> finding;  ///< `multimodal`, if it has modes.
};

struct Repeats {
  RunGroup group;
  std::vector<Repeated> subjects;  ///< Stopwatches, then kernels by their total time.
};

/// One entry for each group with more than one run.
std::vector<Repeats> analyse_repeats(const Runs& runs);

}  // namespace truelap::runs
