#pragma once

// Which kinds of activity CUPTI traces. One thread at a time may switch them.

namespace truelap::inject {

/// False if kernels cannot be traced. The log says what failed.
bool enable_kinds();

/// Unified memory's migrations, unless that has been asked for since `disable_kinds`.
void enable_migrations();

/// Graphs as one operation each, in place of their nodes. It must come before the first graph, and kernels
/// are then traced for good.
void enable_whole_graphs();
bool has_whole_graphs();

/// All but those that this CUPTI cannot safely do without.
void disable_kinds();

}  // namespace truelap::inject
