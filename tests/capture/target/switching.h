#pragma once

// Scenarios in which the recorder switches a part of its tracing on or off.

#include <string_view>

namespace truelap::target {

/// Runs a graph, then sleeps or takes CUPTI for itself, and runs a new one.
void make_a_late_graph(std::string_view after);

/// Works before, in, between and after two capture ranges, with time for tracing to rest in between. On the
/// double it prints what is being traced at each rest.
void work_round_ranges(bool with_graphs);

/// Opens three ranges, far enough apart for tracing to rest, while two threads launch and wait without a
/// break.
void work_through_ranges();

/// Times a kernel that finds its managed memory on the host, again once it is on the GPU, and then a
/// prefetch.
void use_managed_memory();

}  // namespace truelap::target
