#pragma once

#include <optional>
#include <vector>

#include "core/runs/subject.h"

namespace truelap::runs {

/// Runs that are repeats of each other. A counters run or an experiment is in no group: its timers are
/// distorted.
struct RunGroup {
  std::optional<SweepPoint> point;
  std::vector<std::uint32_t> traced;    ///< Imported runs too.
  std::vector<std::uint32_t> untraced;  ///< Recorded with --readings-only.
  /// Cut short or failed. They are measured only if no run of the group finished, and are then in both lists.
  std::vector<std::uint32_t> unfinished;

  const std::vector<std::uint32_t>& measured() const { return traced.empty() ? untraced : traced; }
};

/// Whether the target exited with 0, as far as is known, and nothing of the run is missing.
bool ran_to_end(const Trace& trace);

/// One group for each point of a sweep, in order of first run.
std::vector<RunGroup> group_runs(const Runs& runs);

}  // namespace truelap::runs
