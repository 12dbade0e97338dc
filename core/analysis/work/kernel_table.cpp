#include "core/analysis/work/kernel_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include "core/model/packed_list.h"
#include "core/model/text.h"
#include "core/statistics/quantile.h"

namespace truelap::work {
namespace {

using Durations = PackedList<std::int64_t, PackedInts::Trend::level>;  ///< In nanoseconds.

template <class Visit>
void visit_all(std::span<const Durations* const> lists, Visit visit) {
  for (const Durations* list : lists) {
    Durations::Reader reader(*list);
    for (std::size_t at = 0; at < list->size(); ++at) visit(reader[at]);
  }
}

/// Each pass counts those that are still in question into bins, and keeps one bin. So it needs no copy of
/// them.
Percentiles narrow_down(std::span<const Durations* const> lists, std::uint64_t count) {
  constexpr unsigned bin_bits = 14;
  std::int64_t least = INT64_MAX, most = 0;
  visit_all(lists, [&](std::int64_t value) { least = std::min(least, value), most = std::max(most, value); });
  struct Sought {
    std::uint64_t rank;  ///< Among those from `from` on.
    std::int64_t from;
    std::vector<std::uint64_t> bins;
  };
  const auto at = [&](std::size_t percent) {
    return Sought{statistics::nearest_rank(count, percent), least};
  };
  std::array all{at(50), at(95), at(99)};
  for (unsigned shift = std::bit_width(static_cast<std::uint64_t>(most - least)); shift > 0;) {
    const std::uint64_t bins = 1U << std::min(shift, bin_bits);
    shift -= std::min(shift, bin_bits);
    for (Sought& one : all) one.bins.assign(bins, 0);
    visit_all(lists, [&](std::int64_t value) {
      for (Sought& one : all) {
        if (const std::uint64_t bin = static_cast<std::uint64_t>(value - one.from) >> shift; bin < bins)
          ++one.bins[bin];
      }
    });
    for (Sought& one : all) {
      for (std::size_t bin = 0; one.bins[bin] <= one.rank; one.rank -= one.bins[bin++])
        one.from += std::int64_t{1} << shift;
    }
  }
  return {Duration(least), Duration(all[0].from), Duration(all[1].from), Duration(all[2].from),
          Duration(most)};
}

/// Nothing unless there is a duration for each launch.
std::optional<Percentiles> spread_of(std::span<const Durations* const> lists, std::uint64_t launches) {
  constexpr std::size_t most_copied = 1 << 16;  // Clearing the bins takes longer than selecting among fewer.
  std::uint64_t count = 0;
  for (const Durations* list : lists) count += list->size();
  if (count != launches) return std::nullopt;
  if (count > most_copied) return narrow_down(lists, count);
  std::vector<Duration> durations;
  durations.reserve(count);
  visit_all(lists, [&durations](std::int64_t value) { durations.emplace_back(value); });
  return percentiles_of(std::move(durations));
}

void add_spreads_of_names(std::vector<KernelRow>& rows, const std::vector<Durations>& durations) {
  std::map<std::string_view, std::vector<KernelRow*>> by_name;
  for (KernelRow& row : rows) by_name[row.name].push_back(&row);
  for (const auto& [name, shapes] : by_name) {
    std::vector<const Durations*> lists;
    std::uint64_t launches = 0;
    for (const KernelRow* row : shapes) {
      lists.push_back(&durations[row->work]);
      launches += row->launches;
    }
    const std::optional<Percentiles> spread =
        shapes.size() == 1 ? shapes[0]->spread : spread_of(lists, launches);
    for (KernelRow* row : shapes) row->spread_of_name = spread;
  }
}

}  // namespace

Percentiles percentiles_of(std::vector<Duration> durations) {
  const auto at = [&](std::size_t percent) { return statistics::quantile(durations, percent); };
  const auto [least, most] = std::ranges::minmax(durations);
  return {least, at(50), at(95), at(99), most};
}

std::string shape_of(const Work& work) {
  if (work.grid[0] == 0) return {};
  return fmt::format("({}) x ({})", fmt::join(work.grid, ","), fmt::join(work.block, ","));
}

std::vector<KernelRow> kernel_table(const Trace& trace) {
  std::vector<Durations> durations(trace.works.size());
  std::vector<Duration> sums(trace.works.size());
  trace.operations.scan<&Operation::end, &Operation::work>([&](OperationId, const Operation& operation) {
    if (!is_kernel_time(trace.works[operation.work].kind)) return;
    durations[operation.work].push_back(ns(operation.interval().length()));
    sums[operation.work] += operation.interval().length();
  });

  std::vector<KernelRow> rows(trace.works.size());
  for (WorkId work = 0; work < rows.size(); ++work) {
    rows[work].launches = durations[work].size();
    rows[work].sum = sums[work];
  }
  for (const KernelSummary& summary : trace.summaries) {
    if (!is_kernel_time(trace.works[summary.work].kind)) continue;
    KernelRow& row = rows[summary.work];
    row.launches += summary.launches;
    row.sum = row.sum && summary.total ? std::optional(*row.sum + *summary.total) : std::nullopt;
    if (summary.launches == 1 && summary.total) durations[summary.work].push_back(ns(*summary.total));
  }

  for (WorkId id = 0; id < rows.size(); ++id) {
    KernelRow& row = rows[id];
    if (row.launches == 0) continue;
    const Work& work = trace.works[id];
    row.work = id;
    row.name = demangle(trace.names[work.name]);
    row.shape = shape_of(work);
    row.spread = spread_of(std::array{&std::as_const(durations[id])}, row.launches);
  }
  std::erase_if(rows, [](const KernelRow& row) { return row.launches == 0; });
  add_spreads_of_names(rows, durations);
  durations.clear();
  if (trace.operations.is_paged()) return_free_memory();
  std::stable_sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.sum > b.sum; });
  return rows;
}

std::vector<KernelRow> with_shapes_joined(const std::vector<KernelRow>& rows) {
  std::map<std::string_view, std::vector<const KernelRow*>> by_name;
  for (const KernelRow& row : rows) by_name[row.name].push_back(&row);
  if (by_name.size() == rows.size()) return rows;

  std::vector<KernelRow> joined;
  for (const KernelRow& row : rows) {
    const std::vector<const KernelRow*>& shapes = by_name[row.name];
    if (shapes.front() != &row) continue;
    KernelRow& all = joined.emplace_back(row);
    if (shapes.size() == 1) continue;
    all = {row.work, row.name, fmt::format("{} shapes", shapes.size()), 0, 0ns, row.spread_of_name};
    for (const KernelRow* one : shapes) {
      all.launches += one->launches;
      all.sum = all.sum && one->sum ? std::optional(*all.sum + *one->sum) : std::nullopt;
    }
  }
  std::ranges::stable_sort(joined, std::greater(), &KernelRow::sum);
  return joined;
}

}  // namespace truelap::work
