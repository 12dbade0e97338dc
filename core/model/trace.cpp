#include "core/model/trace.h"
#include "core/model/parallel.h"

namespace truelap {

void read_pages(const Capture& capture, const RoomForPages& room, const Progress& progress) {
  std::vector<std::pair<const PageSource*, std::size_t>> all;
  for (const std::shared_ptr<const Trace>& run : capture.runs) {
    for (const Pages* pages :
         {&run->operations.pages(), &run->calls.pages(), &run->clock_reads.pages(), &run->samples.pages()}) {
      for (std::size_t number = 0; pages->source && number < pages->extents.size(); ++number)
        all.emplace_back(pages->source.get(), number);
    }
  }
  in_parallel(all.size(), progress, [&](std::size_t task, const Progress& report) {
    report(static_cast<double>(task) / static_cast<double>(all.size()));
    if (!room.is_full()) all[task].first->page(all[task].second);
  });
}

Interval extent(const Trace& trace) {
  Interval all{latest_time, earliest_time};
  const auto widen = [&all](Interval part) {
    all = {std::min(all.start, part.start), std::max(all.end, part.end)};
  };
  const auto widen_by_table = [&]<class Rows>(const Rows& rows) {
    if (!rows.is_paged() && !rows.empty()) widen(Rows::extent_of(rows.plain()));
    for (const Interval page : rows.pages().extents) widen(page);
  };
  widen_by_table(trace.calls);
  widen_by_table(trace.operations);
  widen_by_table(trace.clock_reads);
  for (std::uint32_t row = 0; row < trace.ranges.size(); ++row) widen(trace.ranges[row].interval());
  return all.end < all.start ? Interval{} : all;
}

std::uint64_t lost_records(const Trace& trace) {
  std::uint64_t lost = 0;
  for (const Gap& gap : trace.gaps) {
    if (gap.kind == GapKind::lost) lost += gap.records;
  }
  return lost;
}

}  // namespace truelap
