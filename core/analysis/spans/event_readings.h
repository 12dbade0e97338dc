#pragma once

#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// Adds a reading for each cudaEventElapsedTime result, and places its window.
void collect_event_readings(Draft& draft);

/// Adds the spans that another profiler's trace lets one infer: its pairs of event records, and its ranges.
void collect_imported_spans(Draft& draft);

}  // namespace truelap::spans
