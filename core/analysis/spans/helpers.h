#pragma once

#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// Fills in each stopwatch's `helpers` and each reading's `team`.
///
/// A thread that times its own work is never a helper. Another is one if it is a framework's or OpenMP's
/// worker, or if, alone or with the rest of its pool, it submits its work inside the readings, as much in
/// each, and is idle as they begin.
void form_teams(Draft& draft);

}  // namespace truelap::spans
