#pragma once

#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// Adds a reading for each pair of clock reads that the program subtracts: observed, printed or inferred.
/// Also fills in the draft's `clock_sites`, and adds a notice for each option that matched nothing.
void collect_host_readings(Draft& draft, const numbers::OutputNumbers& output, const Overrides& overrides);

}  // namespace truelap::spans
