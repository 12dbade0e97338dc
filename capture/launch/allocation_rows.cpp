#include "capture/launch/spooled_process.h"

namespace truelap::launch {

void add_allocations(const SpooledProcess& process, Trace& draft) {
  static_assert(static_cast<int>(records::MemoryKind::unsized) == static_cast<int>(MemoryKind::unsized));
  std::vector<records::Memory> all;
  for (const Log& log : process.logs)
    for_each_record(log, [&all](const records::Memory& record) { all.push_back(record); });
  std::ranges::stable_sort(all, {}, &records::Memory::time);
  std::unordered_map<std::uint64_t, std::uint32_t> live;
  for (const records::Memory& record : all) {
    const Time time = process.time(record.time);
    if (record.kind < records::MemoryKind::freed) {
      const std::uint32_t row = draft.allocations.push_back(
          {time, latest_time, process.id, static_cast<MemoryKind>(record.kind), record.bytes});
      if (record.address != 0) live[record.address] = row;
    } else if (const auto freed = live.extract(record.address)) {
      Time& end = draft.allocations.column<&Allocation::end>()[freed.mapped()];
      end = std::max(time, draft.allocations[freed.mapped()].start);
    }
  }
}

}  // namespace truelap::launch
