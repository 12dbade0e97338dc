// nvprof's logs, as text or --csv: the summary, the GPU and API traces, and events and metrics.

#include <fmt/format.h>

#include <cmath>

#include <deque>
#include <set>
#include "core/import/cuda_names.h"
#include "core/import/nvprof_tables.h"
#include "core/import/text/quantities.h"
#include "core/import/text/strings.h"
#include "core/import/timeline_builder.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace truelap::importers {
namespace {

/// Parts "name [114]", or an API call's "cudaLaunch (name [114])", into the name and the correlation id.
std::pair<std::string_view, std::uint32_t> without_correlation(std::string_view name) {
  const std::size_t open = name.rfind(" [");
  const bool is_closed = name.ends_with(']') || name.ends_with("])");
  if (open == std::string_view::npos || !is_closed) return {name, 0};
  const std::optional<std::uint32_t> id = leading_integer<std::uint32_t>(name.substr(open + 2));
  return id ? std::pair{name.substr(0, open), *id} : std::pair{name, 0U};
}

class NvprofImporter {
 public:
  explicit NvprofImporter(NumberReader numbers) : numbers_(std::move(numbers)) {}

  void read(const NvprofRow& row) {
    if (row.table == NvprofTable::summary) results_.insert(row.result);
    switch (row.table) {
      case NvprofTable::summary: return read_summary(row);
      case NvprofTable::trace: return read_trace(row);
      case NvprofTable::counter_summary: return read_counter_summary(row);
      case NvprofTable::counter_trace: return read_counter_trace(row);
    }
  }

  Imported finish(const NvprofLog& log) && {
    Trace& trace = builder_.draft();
    if (!log.has_tables) {
      trace.info.complete = false;
      builder_.note("truncated", "The log has no results for this run.");
    } else if (trace.operations.empty() && trace.calls.empty() && trace.summaries.empty() &&
               left_out_.empty()) {
      throw Error("it has nvprof's header but no rows; the file is truncated");
    }
    trace.info.command = log.command;
    if (!trace.operations.empty() && !trace.summaries.empty()) {
      left_out_["tables that count the traced kernels again"] = trace.summaries.size();
      trace.summaries.clear();
    }
    if (trace.operations.empty() && trace.calls.empty()) trace.info.kind = RunKind::summary;
    for (const auto& [what, rows] : left_out_) {
      builder_.note("left-out", fmt::format("Not imported: {} ({}).", what, counted(rows, "row", "rows")));
    }
    for (const auto& [line, share] : shares_) {
      if (std::abs(share.percent - 100) <= 0.01 * share.rows + 0.01) continue;
      trace.info.complete = false;
      builder_.note("truncated",
                    fmt::format("The GPU rows of the summary at line {} add up to {:.2f}%, not 100%. The "
                                "file is truncated or was edited.",
                                line, share.percent));
    }
    if (results_.size() > 1 && !trace.summaries.empty()) {
      builder_.note("several-processes",
                    fmt::format("The totals are of {} processes that ran together.", results_.size()));
    }
    if (!log.error.empty())
      builder_.note("profiler-error", fmt::format("nvprof reported: {:.300}", log.error));
    log.skipped.report(trace.notices);
    return std::move(builder_).finish(std::nullopt);
  }

 private:
  /// Nothing for a bracketed row that is no copy or memset.
  std::optional<Work> work_named(std::string_view name) {
    if (!name.starts_with('[')) return Work{.name = builder_.name(name)};
    if (name.starts_with("[CUDA memcpy")) return Work{WorkKind::copy, builder_.name(copy_name(name))};
    if (name.starts_with("[CUDA memset")) return Work{WorkKind::memset, builder_.name("Memset")};
    ++left_out_[name.starts_with("[Unified Memory") ? "unified memory faults and migrations"
                                                    : "other activities"];
    return std::nullopt;
  }

  /// Events, metrics and times of one kernel come in separate tables, and its launches count once.
  KernelSummary& summary_of(const NvprofRow& row, const Work& work, DeviceId device, std::uint64_t launches) {
    std::vector<KernelSummary>& summaries = builder_.draft().summaries;
    const WorkId id = builder_.work(work);
    auto place = summaries_.find({row.result, id, no_id});
    if (place != summaries_.end() && device != no_id && summaries[place->second].launches == launches) {
      summaries[place->second].device = device;
    } else {
      place = summaries_.try_emplace({row.result, id, device}, summaries.size()).first;
    }
    if (place->second == summaries.size()) summaries.push_back({id, device, launches});
    return summaries[place->second];
  }

  void read_summary(const NvprofRow& row) {
    if (row.group != "gpu activities") {
      ++left_out_[row.group == "api calls" ? "the summary of API calls"
                                           : "summaries of ranges and directives"];
      return;
    }
    const Duration total = numbers_.duration(row["time"], row.unit("time"));
    const std::uint64_t launches = numbers_.count(row["calls"]);
    if (const std::optional<Metric> percent = numbers_.metric("", row["time(%)"], "")) {
      shares_[row.header_line].percent += percent->value;
      ++shares_[row.header_line].rows;
    }
    if (const std::optional<Work> work = work_named(row["name"])) {
      // Rows are never merged: kernels of one name in different files each have their own.
      const DeviceId device = builder_.device_named(row.device);
      std::vector<KernelSummary>& summaries = builder_.draft().summaries;
      summaries_[{row.result, builder_.work(*work), device}] = summaries.size();
      summaries.push_back({builder_.work(*work), device, launches, total});
    }
  }

  std::array<std::uint32_t, 3> dimensions(const NvprofRow& row, const std::string& of) const {
    if (row[of + " x"].empty()) return parse_dimensions(row[of + " size"]);
    const auto size = [&](const char* axis) {
      return static_cast<std::uint32_t>(numbers_.count(row[of + axis]));
    };
    return {size(" x"), size(" y"), size(" z")};
  }

  std::uint64_t bytes(const NvprofRow& row, const std::string& column) const {
    const std::optional<Metric> size = numbers_.metric("", row[column], row.unit(column));
    return size && size->value > 0 && size->value < 1e18 ? std::llround(size->value) : 0;
  }

  void read_trace(const NvprofRow& row) {
    const auto [name, suffix] = without_correlation(row["name"]);
    const ProcessId process = builder_.process(row.pid);
    const Correlation correlation{process,
                                  leading_integer<std::uint32_t>(row["correlation id"]).value_or(suffix)};
    const auto span = [&] {
      const Duration start = numbers_.duration(row["start"], row.unit("start"));
      return SourceSpan{ns(start), ns(start + numbers_.duration(row["duration"], row.unit("duration")))};
    };
    if (row["stream"].empty() && name.starts_with("cu") && dimensions(row, "grid")[0] == 0) {
      Api api = api_named(name.substr(0, name.find(' ')));
      if (queries(api.kind)) api.kind = ApiKind::other;  // The log has no return codes.
      return builder_.add_call(span(), builder_.thread(process, 0), builder_.api(api), 0, correlation);
    }
    std::optional<Work> work = work_named(name);
    if (!work) return;
    if (work->kind == WorkKind::kernel) {
      work->grid = dimensions(row, "grid");
      work->block = dimensions(row, "block");
      if (work->grid[0] == 0) throw Error("the kernel has no grid size");
      work->registers =
          leading_integer<std::uint32_t>(row["regs*"].empty() ? row["registers per thread"] : row["regs*"])
              .value_or(0);
      work->bytes = bytes(row, "static smem") + bytes(row, "dynamic smem") + bytes(row, "ssmem*") +
                    bytes(row, "dsmem*");
    } else {
      work->bytes = bytes(row, "size");
    }
    const Stream stream{process, builder_.device_named(row["device"].empty() ? "GPU" : row["device"]),
                        leading_integer<std::uint32_t>(row["context"]).value_or(0),
                        leading_integer<std::uint64_t>(row["stream"]).value_or(0)};
    builder_.add_operation(span(), builder_.stream(stream), builder_.work(*work), correlation);
  }

  void read_counter_summary(const NvprofRow& row) {
    const std::string_view kernel = row.header.has("kernel") ? row["kernel"] : row.kernel;
    if (kernel.empty()) throw Error("the row belongs to no kernel");
    const std::uint64_t launches = numbers_.count(row["invocations"]);
    const DeviceId device = builder_.device_named(row.header.has("device") ? row["device"] : row.device);
    KernelSummary& summary = summary_of(row, {.name = builder_.name(kernel)}, device, launches);
    // The average is cut to a whole number; the total is exact.
    const bool has_total = !row["total"].empty() && launches > 0;
    const std::string_view name = row.header.has("event name") ? row["event name"] : row["metric name"];
    if (std::optional<Metric> metric = numbers_.metric(name, row[has_total ? "total" : "avg"], "")) {
      if (has_total) metric->value /= static_cast<double>(launches);
      if (row.header.has("event name") && contains(name, "cycles")) metric->unit = "cycle";
      summary.metrics.push_back(std::move(*metric));
    }
  }

  void read_counter_trace(const NvprofRow& row) {
    const NameId name = builder_.name(without_correlation(row["kernel"]).first);
    KernelSummary summary{builder_.work({.name = name}), builder_.device_named(row["device"])};
    for (const std::string& column : row.header.names()) {
      const std::string key = lower_case(column);
      if (key == "device" || key == "context" || key == "stream" || key == "kernel" ||
          key == "correlation_id")
        continue;
      constexpr std::size_t most_values = 10'000'000;
      if (++values_ > most_values || column.size() > 256)
        throw Error("the table is over the limit of 10 million values with names of 256 letters");
      if (std::optional<Metric> metric = numbers_.metric(column, row[key], row.unit(key))) {
        summary.metrics.push_back(std::move(*metric));
      }
    }
    builder_.draft().summaries.push_back(std::move(summary));
  }

  struct Share {
    double percent = 0;
    int rows = 0;
  };

  NumberReader numbers_;
  TimelineBuilder builder_{"nvprof", TimelineBuilder::Zero::start_of_run};
  std::set<std::size_t> results_;
  std::map<std::tuple<std::size_t, WorkId, DeviceId>, std::size_t> summaries_;
  std::map<std::size_t, Share> shares_;
  std::map<std::string_view, std::uint64_t> left_out_;
  std::size_t values_ = 0;
};

}  // namespace

Runs import_nvprof_log(std::string_view text, const Progress& progress) {
  NumberReader numbers;
  const std::vector<NvprofLog> logs =
      read_nvprof_tables(text, progress.part(0, 0.4), [&numbers](const NvprofRow& row) {
        // Aligned text never goes through a spreadsheet, and nvprof itself ignores the locale.
        if (row.header.separator() == Header::aligned) return numbers.observe("0.5");
        for (const std::string& cell : row.cells) numbers.observe(cell);
      });
  if (std::ranges::none_of(logs, &NvprofLog::has_tables)) {
    const NvprofLog& log = logs.front();
    if (log.command.empty() && log.error.empty()) return {};
    throw Error(fmt::format("it is a log of nvprof with no results in it{}",
                            log.error.empty() ? ", or with a column missing from its header"
                                              : fmt::format(" (nvprof said: {:.300})", log.error)));
  }
  std::deque<NvprofImporter> importers;
  while (importers.size() < logs.size()) importers.emplace_back(numbers);
  read_nvprof_tables(text, progress.part(0.4, 1),
                     [&importers](const NvprofRow& row) { importers[row.run].read(row); });
  Runs runs;
  for (std::size_t run = 0; run < logs.size(); ++run)
    runs.push_back(std::move(importers[run]).finish(logs[run]));
  return runs;
}

}  // namespace truelap::importers
