#pragma once

// The views under the timeline, one source file each.

#include "views/common/panel.h"

namespace truelap::views {

/// The three timings of the selected reading's work as stacked bars.
Panel* make_ledger_panel(Session& session);
Panel* make_histogram_panel(Session& session);
Panel* make_over_time_panel(Session& session);
/// Step time over the run, beside the answer of `truelap profile`.
Panel* make_steps_panel(Session& session);
Panel* make_range_panel(Session& session);
Panel* make_flame_panel(Session& session);
/// Kernels, copies, calls, waits and gaps.
std::vector<Panel*> make_listing_panels(Session& session);
/// What `truelap verify` showed.
Panel* make_proof_panel(Session& session);
/// Of the selected item. It stands beside the timeline.
Panel* make_details_panel(Session& session);
Panel* make_output_panel(Session& session);
/// `examples` is the folder of the shipped examples, whose captures name their sources by another path.
Panel* make_source_panel(Session& session, const QString& examples);
/// One stopwatch or kernel over repeated runs.
Panel* make_runs_panel(Session& session);
Panel* make_sweep_panel(Session& session);
/// A kernel's duration against the SM clock.
Panel* make_clock_panel(Session& session);
Panel* make_cycles_panel(Session& session);
/// Every counter of every profiled kernel.
Panel* make_metrics_panel(Session& session);
Panel* make_compare_panel(Session& session);

}  // namespace truelap::views
