#pragma once

// Which experiments a program calls for, and where each intervenes.

#include "core/analysis/analysis.h"

namespace truelap::runs {

struct ExperimentPlan {
  struct Intervention {
    Experiment experiment = Experiment::wait;
    std::vector<Fingerprint> targets;
  };

  std::vector<Intervention> interventions;
  bool needs_counters = false;
  Duration patience{};             ///< A wait that takes longer will never end.
  std::vector<std::string> notes;  ///< Why one that was asked for cannot be made.
};

/// From the findings of a `traced` run, and the fingerprints of an `untraced` one. With `all`, whatever the
/// findings.
ExperimentPlan plan_experiments(const Analysis& traced, const Analysis& untraced, bool all);

/// Whether one of the experiments bears on this finding, and can be made.
bool can_be_proved(const Analysis& run, const Stopwatch& stopwatch, const Finding& finding);

/// The user's stopwatch with this id, or null.
const Stopwatch* same_stopwatch(const Analysis& run, const Stopwatch& stopwatch);

/// The sites of its starts, or of its stops.
std::vector<SiteId> sites_of(const Analysis& run, const Stopwatch& stopwatch, bool stops);

}  // namespace truelap::runs
