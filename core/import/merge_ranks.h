#pragma once

#include <memory>
#include <vector>

#include "core/model/trace.h"

namespace truelap::importers {

/// Puts runs that took place together on the first one's timeline, by their hosts' wall clocks, which all
/// must have. A notice says how well those agree.
std::shared_ptr<const Trace> merge_ranks(const std::vector<const Trace*>& ranks);

}  // namespace truelap::importers
