#pragma once

#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// Gives each stopwatch its locations, place, timer, label and id, from the sites in its `start` and `stop`.
void name_stopwatches(Draft& draft);

}  // namespace truelap::spans
