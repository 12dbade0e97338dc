#pragma once

#include "core/analysis/findings/findings.h"

namespace truelap::findings {

/// Ties each absorbed backlog to the stopwatch that stopped before that work ended.
std::vector<Stopwatch> with_backlogs_linked(const spans::Spans& spans, std::vector<Stopwatch> stopwatches);

}  // namespace truelap::findings
