#pragma once

// A stretch of the run as tables, flame graphs and time by source line.

#include "core/analysis/blame/activity.h"
#include "core/sections/sections.h"

namespace truelap::sections {

enum class Listing : std::uint8_t { kernels, copies, calls, waits, gaps };

struct ActivityTable {
  Table table;  ///< Largest first.
  /// For each row, its longest operation or call, or its gap in `Activity::gaps`.
  std::vector<std::uint32_t> longest;
};

ActivityTable activity_table(const spans::Spans& spans, const blame::Activity& activity, Listing listing);

/// "412 kernels take 9.120 ms, 3 copies 12.00 µs, and 460 calls 2.310 ms."
std::string totals_in_words(const Trace& trace, const blame::Activity& activity);

enum class Weight : std::uint8_t { gpu, idle };
Flame flame_of(const spans::Spans& spans, const blame::Activity& activity, Weight weight);

/// What is spent at a line, and in all that it calls.
struct LineTimes {
  Duration gpu{};
  Duration wait{};
  Duration idle{};
};

std::map<std::uint32_t, LineTimes> times_in_file(const spans::Spans& spans, const blame::Activity& activity,
                                                 const std::string& file);

}  // namespace truelap::sections
