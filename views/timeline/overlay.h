#pragma once

// What the selection adds to the timeline's rows.

#include "views/common/drawing.h"
#include "views/timeline/scene.h"

namespace truelap::views {

/// The chosen readings, and the selected reading's window in the colours of its ledger.
void paint_under_rows(QPainter& painter, const TimelineScene& scene, const Theme& colours);

/// Gaps in the capture, the window's edges, arrows from launches, outlines and the measured range.
void paint_over_rows(QPainter& painter, const TimelineScene& scene, const Theme& colours);

}  // namespace truelap::views
