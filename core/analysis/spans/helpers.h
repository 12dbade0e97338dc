#pragma once

#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// Fills in each stopwatch's `helpers` and each reading's `team`.
///
/// A thread that times its own work is never a helper. Another is one if a framework is known to name its
/// workers so, or if it submits its work inside the readings, as much in each, and is idle as they begin.
void form_teams(Draft& draft);

}  // namespace truelap::spans
