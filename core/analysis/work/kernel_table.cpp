#include "core/analysis/work/kernel_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include "core/model/packed_list.h"
#include "core/model/parallel.h"
#include "core/model/text.h"
#include "core/statistics/quantile.h"

namespace truelap::work {
namespace {

/// In nanoseconds. Only one kernel's are unpacked at a time.
using Durations = PackedList<std::int64_t, PackedInts::Trend::level>;

void add_spread(KernelRow& row, const Durations& packed) {
  if (packed.size() != row.launches) return;
  std::vector<Duration> durations(packed.size());
  Durations::Reader reader(packed);
  for (std::size_t at = 0; at < durations.size(); ++at) durations[at] = Duration(reader[at]);
  row.spread = percentiles_of(std::move(durations));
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
    add_spread(row, durations[id]);
  }
  durations.clear();
  if (trace.operations.is_paged()) return_free_memory();
  std::erase_if(rows, [](const KernelRow& row) { return row.launches == 0; });
  std::stable_sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.sum > b.sum; });
  return rows;
}

std::vector<KernelRow> with_shapes_joined(const Trace& trace, const std::vector<KernelRow>& rows) {
  std::map<std::string_view, std::vector<const KernelRow*>> by_name;
  for (const KernelRow& row : rows) by_name[row.name].push_back(&row);
  if (by_name.size() == rows.size()) return rows;

  std::vector<KernelRow> joined;
  std::vector<std::uint32_t> row_of_work(trace.works.size(), no_id);
  for (const KernelRow& row : rows) {
    const std::vector<const KernelRow*>& shapes = by_name[row.name];
    if (shapes.front() != &row) continue;
    KernelRow& all = joined.emplace_back(row);
    if (shapes.size() == 1) continue;
    all = {row.work, row.name, fmt::format("{} shapes", shapes.size()), 0, 0ns};
    for (const KernelRow* one : shapes) {
      row_of_work[one->work] = joined.size() - 1;
      all.launches += one->launches;
      all.sum = all.sum && one->sum ? std::optional(*all.sum + *one->sum) : std::nullopt;
    }
  }
  std::vector<Durations> durations(joined.size());
  trace.operations.scan<&Operation::end, &Operation::work>([&](OperationId, const Operation& operation) {
    if (const std::uint32_t row = row_of_work[operation.work]; row != no_id)
      durations[row].push_back(ns(operation.interval().length()));
  });
  in_parallel(joined.size(), {}, [&](std::size_t row, const Progress&) {
    if (!durations[row].empty()) add_spread(joined[row], std::exchange(durations[row], {}));
  });
  std::ranges::stable_sort(joined, std::greater(), &KernelRow::sum);
  return joined;
}

}  // namespace truelap::work
