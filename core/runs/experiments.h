#pragma once

// What the experiments of `truelap verify` showed.

#include "core/runs/subject.h"
#include "core/statistics/statistics.h"

namespace truelap::runs {

/// One stopwatch without and with the intervention. Each time is the median over the runs.
struct Outcome {
  StopwatchId stopwatch = 0;  ///< In the traced run.
  Duration before{};
  Duration after{};
  std::optional<statistics::Estimate> change;  ///< In nanoseconds, at 95%; absent with one run a side.
  bool is_far_apart = false;  ///< Every run of one side is over twice every run of the other.
  /// What the program printed of it, before and after.
  std::vector<std::pair<std::string, std::string>> printed;
};

struct ExperimentResult {
  Experiment experiment = Experiment::untraced;
  std::uint32_t traced_run = 0;
  std::size_t runs = 0;  ///< That ran to their end.
  std::size_t failed_runs = 0;
  std::vector<Outcome> outcomes;
  std::vector<Notice> troubles;
};

/// Each intervention against the untraced runs, and then those against the traced ones. None unless the
/// capture is of `truelap verify`.
std::vector<ExperimentResult> experiment_results(const Runs& runs);

}  // namespace truelap::runs
