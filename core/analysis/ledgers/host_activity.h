#pragma once

#include <span>
#include <vector>

#include "core/analysis/ledgers/ledger.h"
#include "core/analysis/work/run_index.h"

namespace truelap::ledgers {

/// What some threads were doing, where the trace has evidence of it: set-up, allocation, the tracer's work
/// and waiting. Disjoint and in order; `Term::unexplained` is a wait that lasted past its cap. It is whole
/// within `wanted` only.
std::vector<Segment> host_activity(const work::RunIndex& index, std::span<const ThreadId> threads,
                                   Interval wanted = {earliest_time, latest_time});

}  // namespace truelap::ledgers
