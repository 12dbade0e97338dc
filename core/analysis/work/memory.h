#pragma once

#include "core/model/trace.h"

namespace truelap::work {

/// The bytes of one process's allocations that live at some time in an interval.
struct LiveMemory {
  double device = 0;
  double managed = 0;
  double pinned = 0;
  bool is_known = false;  ///< Each allocation of the run was recorded, with its size.
};

/// Linear in the allocations before the interval's end.
LiveMemory live_memory(const Trace& trace, ProcessId process, Interval interval);

}  // namespace truelap::work
