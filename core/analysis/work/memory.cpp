#include "core/analysis/work/memory.h"

namespace truelap::work {

LiveMemory live_memory(const Trace& trace, ProcessId process, Interval interval) {
  LiveMemory live{.is_known = !trace.allocations.empty() && trace.gaps.empty()};
  for (std::uint32_t row = 0; row < trace.allocations.size() && trace.allocations[row].start < interval.end;
       ++row) {
    const Allocation one = trace.allocations[row];
    if (one.process != process || one.end <= interval.start) continue;
    live.is_known &= one.kind != MemoryKind::unsized;
    (one.kind == MemoryKind::managed  ? live.managed
     : one.kind == MemoryKind::pinned ? live.pinned
                                      : live.device) += static_cast<double>(one.bytes);
  }
  return live;
}

}  // namespace truelap::work
