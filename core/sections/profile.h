#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// The answer of `truelap profile`, with links to its lines. `run` must have a process.
Section answer_section(const Trace& trace, const blame::RunProfile& run);

/// What one step has that the typical one lacks. `own` is the profile of just its interval.
Section step_section(const blame::Profile& all, std::size_t step, const blame::Profile& own);

}  // namespace truelap::sections
