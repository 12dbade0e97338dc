#pragma once

#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// A program may time several streams or GPUs at once, each with its own pair of events. Such a reading's own
/// work is that of its stream alone. This gives them such teams.
void separate_stream_timers(Draft& draft);

}  // namespace truelap::spans
