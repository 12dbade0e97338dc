#include <fmt/format.h>

#include "core/sections/activity.h"
#include "core/sections/palette.h"
#include "core/sections/profile_data.h"
#include "core/wording/kernel_names.h"
#include "core/wording/profile.h"

namespace truelap::sections {
namespace {

using blame::Recurring;

/// A table of more is slow to sort, and nobody reads it.
constexpr std::size_t most_listed = 5000;

FrameId line_at(const spans::Spans& spans, SiteId site) {
  const std::span<const FrameId> frames = spans.sites->user_frames(site);
  return frames.empty() ? no_id : spans.sites->line_of(frames.back());
}

/// `cells_of(key, sum)` gives the cells after the four that all share.
template <class Key, class CellsOf>
ActivityTable table_of(const std::map<Key, Recurring>& sums, std::vector<Column> columns, CellsOf cells_of) {
  std::vector<std::pair<Key, Recurring>> rows(sums.begin(), sums.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second.time; });
  columns.insert(columns.begin(), {{"Total", Column::time},
                                   {"Count", Column::number},
                                   {"Mean", Column::time},
                                   {"Longest", Column::time}});
  ActivityTable result{{std::move(columns)}};
  if (rows.size() > most_listed)
    result.table.footnote = fmt::format("The largest {} of {}.", grouped(most_listed), grouped(rows.size()));
  for (const auto& [key, sum] : std::span(rows).first(std::min(rows.size(), most_listed))) {
    std::vector<Cell>& cells = result.table.rows.emplace_back(cells_of(key, sum));
    cells.insert(cells.begin(), {sum.time, Cell::count(sum.count),
                                 sum.time / static_cast<std::int64_t>(sum.count), sum.longest});
    result.longest.push_back(sum.longest_row);
  }
  return result;
}

ActivityTable operation_table(const spans::Spans& spans, const blame::Activity& activity, bool kernels) {
  const Trace& trace = spans.trace();
  std::map<std::pair<WorkId, FrameId>, Recurring> sums;
  for (const auto& [key, sum] : activity.operations) {
    if (is_kernel_time(trace.works[key.second].kind) == kernels)
      sums[{key.second, line_at(spans, key.first)}].add(sum);
  }
  if (kernels) {
    return table_of(sums, {{"Kernel", Column::wide_words}, {"Grid x block"}, {"Line"}},
                    [&](const auto& key, const Recurring&) {
                      const Work& work = trace.works[key.first];
                      return std::vector<Cell>{wording::readable_name(demangle(trace.names[work.name])),
                                               work::shape_of(work),
                                               wording::place_of(blame::cite(spans, {key.second}))};
                    });
  }
  return table_of(
      sums,
      {{"Bytes", Column::number},
       {"GB/s", Column::number},
       {"Copy"},
       {"Host memory"},
       {"Line", Column::wide_words}},
      [&](const auto& key, const Recurring& sum) {
        const Work& work = trace.works[key.first];
        const double rate = static_cast<double>(work.bytes) /
                            ns(std::max(1ns, trace.operations[sum.longest_row].interval().length()));
        const double mean =
            sum.count == 1 ? rate : static_cast<double>(work.bytes * sum.count) / ns(std::max(1ns, sum.time));
        return std::vector<Cell>{Cell::count(work.bytes),
                                 {fmt::format("{:.1f}", mean), mean},
                                 trace.names[work.name],
                                 name_of(work.memory),
                                 wording::label_of(blame::cite(spans, {key.second}))};
      });
}

ActivityTable call_table(const spans::Spans& spans,
                         const std::map<std::pair<SiteId, ApiId>, Recurring>& calls) {
  std::map<std::pair<ApiId, FrameId>, Recurring> sums;
  for (const auto& [key, sum] : calls) sums[{key.second, line_at(spans, key.first)}].add(sum);
  return table_of(sums, {{"Call"}, {"Line", Column::wide_words}}, [&](const auto& key, const Recurring&) {
    return std::vector<Cell>{spans.trace().apis[key.first].name,
                             wording::label_of(blame::cite(spans, {key.second}))};
  });
}

ActivityTable gap_table(const spans::Spans& spans, const blame::Activity& activity) {
  std::map<std::tuple<ProcessId, blame::Cause, blame::Place>, Recurring> sums;
  for (std::uint32_t row = 0; row < activity.gaps.size(); ++row) {
    const blame::IdleGap& gap = activity.gaps[row];
    sums[{gap.process, gap.cause, gap.place}].add(gap.idle, row);
  }
  const bool has_ranks = spans.trace().processes.size() > 1;
  std::vector<Column> columns{{"Cause"}, {"Line", Column::wide_words}};
  if (has_ranks) columns.push_back({"Process"});
  return table_of(sums, std::move(columns), [&](const auto& key, const Recurring&) {
    const auto [process, cause, place] = key;
    std::vector<Cell> cells{{name_of(cause), tone_of(cause)}, wording::label_of(cite(spans, place))};
    if (has_ranks) cells.emplace_back(wording::name_of_process(spans.trace(), process));
    return cells;
  });
}

}  // namespace

ActivityTable activity_table(const spans::Spans& spans, const blame::Activity& activity, Listing listing) {
  switch (listing) {
    case Listing::kernels:
    case Listing::copies: return operation_table(spans, activity, listing == Listing::kernels);
    case Listing::calls: return call_table(spans, activity.calls);
    case Listing::waits: return call_table(spans, activity.waits);
    default: return gap_table(spans, activity);
  }
}

std::string totals_in_words(const Trace& trace, const blame::Activity& activity) {
  Recurring kernels, copies, calls;
  for (const auto& [key, sum] : activity.operations)
    (is_kernel_time(trace.works[key.second].kind) ? kernels : copies).add(sum);
  for (const auto& [key, sum] : activity.calls) calls.add(sum);
  return fmt::format("{} in {}, {} in {}, and {} in {}.", format_duration(kernels.time),
                     counted(kernels.count, "kernel", "kernels"), format_duration(copies.time),
                     counted(copies.count, "copy", "copies"), format_duration(calls.time),
                     counted(calls.count, "CUDA call", "CUDA calls"));
}

}  // namespace truelap::sections
