#pragma once

#include "core/report/report.h"

namespace truelap::report {

/// What a line's idle time, or a kernel, takes of a step in A and in B.
struct StepPart {
  blame::Citation line;  ///< In B, if it is there.
  std::string kernel;    ///< Empty for idle time.
  blame::Cause cause = blame::Cause::host;
  Duration a{};
  Duration b{};
};

struct StepChanges {
  Duration a{};
  Duration b{};
  std::vector<StepPart> parts;     ///< Largest change first.
  bool is_of_first_parts = false;  ///< A run is too long for all its steps to be looked at.
};

/// Lines up the typical steps of the first profiles, each with its share of the slow ones; nothing unless
/// both have steps. Lines match by their text, so they may move.
std::optional<StepChanges> step_changes(const Report& a, const Report& b);

}  // namespace truelap::report
