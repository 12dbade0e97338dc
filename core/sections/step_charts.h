#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// Each step's time, from 1. Warm-up would dwarf the rest, so it is left out.
Plot step_plot(const Trace& trace, const blame::RunProfile& run);

/// The ledger of a stretch, for each process.
Bars range_bars(const Trace& trace, const blame::RunProfile& run);

/// It ends with the rest, and the total.
Table step_change_table(const report::StepChanges& changes);
Bars step_change_bars(const report::StepChanges& changes);
/// A median step of each, from one start. Both must have steps.
/// The table of those changes, with the bars' colours.
Table step_change_key(const report::StepChanges& changes);
Lanes aligned_steps(const Report& a, const Report& b);

/// "Step: 10.22 ms to 5.660 ms (-45%). Kernel time in a run: ..."
std::string totals_of(const Report& a, const Report& b, const std::optional<report::StepChanges>& steps);

/// Without steps: the stopwatches and kernels that take longest, in A and in B.
Bars comparison_bars(const runs::Comparison& comparison);

}  // namespace truelap::sections
