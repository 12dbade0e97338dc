#pragma once

#include <vector>

#include "core/model/trace.h"

namespace truelap::importers {

/// Makes one capture of several files' runs. Runs that are ranks of one job become one run on one timeline;
/// all others follow each other in the order given.
Capture join_captures(const std::vector<Capture>& captures);

}  // namespace truelap::importers
