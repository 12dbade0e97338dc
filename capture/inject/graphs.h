#pragma once

#include <cuda.h>

#include "capture/spool/thread_log.h"

namespace truelap::inject {

/// Logs whether a newly instantiated graph is empty, how many kernels it has, and which events it records.
void describe_graph(spool::ThreadLog& log, CUgraphExec instance, CUgraph graph);

}  // namespace truelap::inject
