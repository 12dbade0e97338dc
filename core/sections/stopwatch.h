#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// For each stopwatch, one number for each line of output that shows it: that of its typical reading, or
/// else the first.
std::vector<std::vector<const PrintedNumber*>> printed_samples(const Analysis& analysis);

/// Its verdict in words: its summary, what was printed of it, and its findings.
Section stopwatch_section(const RunReport& run, StopwatchId stopwatch,
                          const std::vector<const PrintedNumber*>& printed, Depth depth);

/// A finding of a stopwatch with this many readings, or of a kernel.
Callout callout_of(const Finding& finding, std::string message, std::string fix, std::size_t readings = 0);

}  // namespace truelap::sections
