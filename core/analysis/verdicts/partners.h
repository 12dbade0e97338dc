#pragma once

#include "core/analysis/verdicts/verdicts.h"

namespace truelap::verdicts {

/// For each stopwatch, the one of another kind that most closely surrounds the same operations, or no_id.
std::vector<spans::StopwatchId> partners_of(const std::vector<Stopwatch>& stopwatches,
                                            const ledgers::Ledgers& ledgers);

/// The reading of `partner` that times the same work as `reading`, or no_id.
spans::ReadingId reading_of_partner(const Readings& readings, spans::ReadingId reading,
                                    const spans::Stopwatch& partner);

}  // namespace truelap::verdicts
