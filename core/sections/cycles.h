#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// A kernel's duration, and each time that its counters give.
Bars derivation_bars(const cycles::Reconciliation& kernel);

/// What it comes to, the answer first.
std::vector<std::string> cycles_notes(const cycles::Reconciliation& kernel);

}  // namespace truelap::sections
