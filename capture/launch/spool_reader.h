#pragma once

#include <span>
#include <string_view>

#include "capture/launch/site_resolver.h"
#include "core/model/trace_builder.h"
#include "core/records/spool_layout.h"

namespace truelap::launch {

/// Adds what the target's threads logged to a draft whose `info` is filled in. Any bytes are safe: damage
/// becomes a gap and a notice. O(n log n); O(n) for one launching thread.
void add_logs(const records::Control& control, std::span<const std::string_view> logs, ModuleFiles& modules,
              TraceBuilder& builder);

}  // namespace truelap::launch
