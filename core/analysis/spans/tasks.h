#pragma once

#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// Coroutines take turns on one thread, so a reading holds other tasks' launches too. This narrows each
/// reading to the work of its own task, and marks the stopwatches whose readings overlap with nothing to tell
/// them apart.
void separate_tasks(Draft& draft);

}  // namespace truelap::spans
