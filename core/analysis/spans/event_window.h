#pragma once

#include "core/analysis/work/stream_order.h"

namespace truelap::spans {

struct PlacedWindow {
  Interval window;
  Interval start_bounds;
};

/// The likeliest time at which the GPU reached a record.
Time likely_time(const Trace& trace, const work::RecordBounds& record);

/// Finds where a span of `length` lies between two records. If no such span fits their bounds, the window is
/// the nearest that does, and the difference goes to the ledger's `clock` term.
PlacedWindow place_window(const Trace& trace, const work::RecordBounds& start, const work::RecordBounds& stop,
                          Duration length);

}  // namespace truelap::spans
