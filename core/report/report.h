#pragma once

#include <map>

#include "core/analysis/blame/profile.h"
#include "core/cycles/reconcile.h"
#include "core/runs/experiments.h"
#include "core/runs/profiled_kernels.h"
#include "core/runs/repeats.h"
#include "core/runs/sweep.h"

namespace truelap::report {

struct RunReport {
  Analysis analysis;               ///< With the findings that show only across runs.
  std::vector<StopwatchId> order;  ///< The user's, worst first.
  std::vector<KernelRow> kernels;
  std::uint64_t unmatched_kernels = 0;                   ///< Of another profiler's table.
  std::map<StopwatchId, std::vector<runs::Mode>> modes;  ///< Of those on which the runs disagree.

  const Trace& trace() const { return *analysis.trace; }
};

/// Totals over the runs that saw kernels.
struct ReportSummary {
  std::uint64_t kernels = 0;
  std::optional<Duration> kernel_sum;  ///< Absent if unknown.
  std::uint64_t lost_records = 0;
  bool complete = true;
};

/// All that the analysis made of a capture.
struct Report {
  ReportSummary summary;
  std::vector<RunReport> runs;
  std::vector<runs::ProfiledKernel> profiled;
  std::vector<runs::Repeats> repeats;
  std::optional<runs::Sweep> sweep;
  std::vector<cycles::Reconciliation> cycles;
  std::vector<runs::ExperimentResult> experiments;
  std::optional<blame::RunProfile> profile;
  std::size_t profiled_run = 0;
};

/// Past the last if none has any.
std::size_t first_run_with_work(const Capture& capture);

Report make_report(const Capture& capture, const spans::Overrides& overrides = {},
                   const Progress& progress = {}, const analysis::OnSpans& on_spans = {});

/// Valid while `report` is.
runs::Runs runs_of(const Report& report);

/// Each of the user's stopwatches once, with its worst verdict in any run that could judge it.
std::vector<const Stopwatch*> worst_of_each(const Report& report);

}  // namespace truelap::report
