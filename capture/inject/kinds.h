#pragma once

// Which kinds of activity CUPTI traces. One thread at a time may switch them.

#include <cstdint>

namespace truelap::inject {

/// False if kernels cannot be traced. The log says what failed.
bool enable_kinds();

/// Unified memory's migrations, unless that has been asked for since `disable_kinds`.
void enable_migrations();

/// Graphs as one operation each, in place of their nodes. Only as CUDA starts, and kernels are then traced
/// for good. With CUPTI 13.0, a graph that is made while they are not crashes at its launch. If either kind
/// is switched on in mid-run, a graph can fail on the GPU with error 719.
void enable_whole_graphs();
bool has_whole_graphs();

/// The program has made or launched a graph.
void note_graph();

/// All but those that this CUPTI cannot safely do without. False, with nothing changed, if a thread stays
/// inside a call for longer than `patience`.
bool disable_kinds(std::int64_t patience);

}  // namespace truelap::inject
