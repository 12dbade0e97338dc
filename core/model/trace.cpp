#include "core/model/trace.h"
#include "core/model/parallel.h"

namespace truelap {

void read_pages(const Capture& capture, const RoomForPages& room, const Progress& progress) {
  std::vector<std::pair<const PageSource*, std::size_t>> all;
  for (const std::shared_ptr<const Trace>& run : capture.runs) {
    for (const Pages* pages : {&run->operations.pages(), &run->calls.pages()}) {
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
  const auto widen = [&all](const std::vector<Time>& starts, const std::vector<Time>& ends) {
    if (starts.empty()) return;
    all.start = std::min(all.start, starts.front());
    all.end = std::max(all.end, *std::max_element(ends.begin(), ends.end()));
  };
  const auto widen_by_table = [&]<class Rows>(const Rows& rows) {
    if (!rows.is_paged())
      widen(rows.plain().template column<&Rows::Row::start>(),
            rows.plain().template column<&Rows::Row::end>());
    for (const Interval page : rows.pages().extents)
      all = {std::min(all.start, page.start), std::max(all.end, page.end)};
  };
  widen_by_table(trace.calls);
  widen_by_table(trace.operations);
  widen(trace.ranges.column<&Range::start>(), trace.ranges.column<&Range::end>());
  widen(trace.clock_reads.column<&ClockRead::time>(), trace.clock_reads.column<&ClockRead::time>());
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
