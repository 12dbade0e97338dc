#pragma once

#include "core/analysis/printed/quotes.h"

namespace truelap::groups {

/// The readings of one stopwatch that time the same work.
struct Group {
  std::string label;  ///< From the output if it has one: "n=32". Else its kernel and shape.
  std::vector<spans::ReadingId> readings;  ///< Never empty; in order of start.
};

/// The groups of a stopwatch that times different work, in order of first reading; none if it times one
/// thing, or work that varies freely. `printed` is its own. O(readings * log n).
std::vector<Group> groups_of(const ledgers::Ledgers& ledgers, const spans::Stopwatch& stopwatch,
                             std::string_view output,
                             const std::vector<const printed::PrintedNumber*>& printed);

}  // namespace truelap::groups
