#pragma once

#include <span>
#include <string_view>

#include "capture/launch/log_parser.h"
#include "capture/launch/site_resolver.h"
#include "core/model/trace_builder.h"
#include "core/records/spool_layout.h"

namespace truelap::launch {

/// Adds what the target's threads logged to a draft whose `info` is filled in. Any bytes are safe: damage
/// becomes a gap and a notice. Returns whether every process ran on after its recording had ended. O(n log
/// n); O(n) for one launching thread.
bool add_logs(const records::Control& control, std::span<const LogBytes> logs, ModuleFiles& modules,
              TraceBuilder& builder, Stretch wanted = {});

}  // namespace truelap::launch
