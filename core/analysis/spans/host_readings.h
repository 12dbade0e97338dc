#pragma once

#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// Works out which clock reads the program subtracts, and adds a reading for each such pair. Also fills in
/// the draft's `clock_sites`, and adds a notice for each option that matched nothing.
void collect_host_readings(Draft& draft, const numbers::OutputNumbers& output, const Overrides& overrides);

}  // namespace truelap::spans
