#pragma once

#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// Fills in each stopwatch's `owner`. A timer is the user's if the user's code receives its value, or asked a
/// library to time something. Of several that one such call makes, the last is the result and the rest are
/// its warm-up.
void find_owners(Draft& draft);

/// The clock reads that are no stopwatch's and were not tried as one, by reason.
std::vector<SetAside> reads_set_aside(const Draft& draft);

}  // namespace truelap::spans
