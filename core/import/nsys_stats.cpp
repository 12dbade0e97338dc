// The reports of `nsys stats`: summaries of kernels and memory operations, and the GPU and API traces.

#include <fmt/format.h>

#include <cmath>
#include <deque>

#include "core/import/cuda_names.h"
#include "core/import/importers.h"
#include "core/import/nsys_stats_tables.h"
#include "core/import/text/quantities.h"
#include "core/import/text/strings.h"
#include "core/import/timeline_builder.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace truelap::importers {
namespace {

class StatsImporter {
 public:
  explicit StatsImporter(const NumberReader& numbers) : numbers_(numbers) {}

  void read(const StatsRow& row) {
    switch (row.table) {
      case StatsTable::kernels:
      case StatsTable::memory: return read_summary(row);
      case StatsTable::gpu_trace: return read_operation(row);
      case StatsTable::call_trace: return read_call(row);
      case StatsTable::other: ++left_out_; return;
    }
  }

  Imported finish(const SkippedLines& skipped) && {
    Trace& trace = builder_.draft();
    if (!trace.operations.empty()) {
      note_summary_of_other_kernels(trace);
      left_out_ += std::exchange(trace.summaries, {}).size();
      shares_.clear();
    }
    if (trace.operations.empty() && trace.calls.empty()) {
      if (trace.summaries.empty())
        throw Error(
            "it is output of nsys stats with no GPU work in it; ask for --report cuda_gpu_kern_sum or "
            "cuda_gpu_trace");
      trace.info.kind = RunKind::summary;
    }
    if (left_out_ > 0) {
      builder_.note(
          "left-out",
          fmt::format("Not imported: summaries of calls and ranges, and further tables of GPU work ({}).",
                      counted(left_out_, "row", "rows")));
    }
    for (const auto& [table, share] : shares_) {
      // Some versions cut each share down to a whole percent.
      if (std::abs(share.percent - 100) <= share.rows * (share.has_fractions ? 0.1 : 1) || share.rows == 0)
        continue;
      trace.info.complete = false;
      builder_.note("truncated", fmt::format("The rows of the summary at line {} add up to {:.1f}%, not "
                                             "100%. The file is truncated or was edited.",
                                             share.line, share.percent));
    }
    skipped.report(trace.notices);
    return std::move(builder_).finish(std::nullopt);
  }

 private:
  void note_summary_of_other_kernels(const Trace& trace) {
    const auto share = shares_.find(StatsTable::kernels);
    if (share == shares_.end()) return;
    Duration traced{}, summed{};
    for (OperationId id = 0; id < trace.operations.size(); ++id)
      traced += trace.work_of(id).kind == WorkKind::kernel ? trace.operations[id].interval().length() : 0ns;
    for (const KernelSummary& row : trace.summaries)
      summed += trace.works[row.work].kind == WorkKind::kernel ? row.total.value_or(0ns) : 0ns;
    if (std::chrono::abs(traced - summed) <= traced / 100) return;
    builder_.note(
        "other-run",
        fmt::format("The summary at line {} has {} of kernels and the trace has {}. If it is of another "
                    "run, import it from a file of its own.",
                    share->second.line, format_duration(summed), format_duration(traced)));
  }

  /// Older versions write "nsec", or no unit for nanoseconds.
  Duration time(StatsCell cell) const {
    const std::string unit = cell.unit.empty() ? "ns" : lower_case(cell.unit);
    return numbers_.duration(cell.text, unit.ends_with("sec") ? unit + "ond" : unit);
  }

  std::uint32_t count(StatsCell cell) const { return cell.text.empty() ? 0 : numbers_.count(cell.text); }

  /// Its MB is a million bytes.
  std::uint64_t bytes(StatsCell cell) const {
    const std::optional<Metric> size =
        numbers_.metric("", cell.text, cell.unit.empty() ? "byte" : std::string(cell.unit) + "yte");
    return size && size->value > 0 && size->value < 1e18 ? std::llround(size->value) : 0;
  }

  Work work_named(std::string_view name) {
    const std::string lower = lower_case(name);
    if (!lower.starts_with("[cuda ")) return {.name = builder_.name(name)};
    if (contains(lower, "memset")) return {WorkKind::memset, builder_.name("Memset")};
    return {WorkKind::copy, builder_.name(copy_name(name))};
  }

  void read_summary(const StatsRow& row) {
    Share& share = shares_.try_emplace(row.table, Share{row.header_line}).first->second;
    if (share.line != row.header_line) return void(++left_out_);
    if (const std::optional<Decimal> percent = numbers_.read(row["time"].text)) {
      share.percent += percent->real();
      share.has_fractions |= percent->real() != std::floor(percent->real());
      ++share.rows;
    }
    Work work = work_named(row[row.table == StatsTable::memory ? "operation" : "name"].text);
    work.grid = parse_dimensions(row["gridxyz"].text);
    work.block = parse_dimensions(row["blockxyz"].text);
    const std::uint32_t launches =
        std::max({count(row["instances"]), count(row["count"]), count(row["operations"])});
    if (launches == 0) throw Error("the row has no count; the file is truncated or damaged");
    builder_.draft().summaries.push_back({builder_.work(work), no_id, launches, time(row["total time"])});
  }

  SourceSpan span_of(const StatsRow& row) const {
    const Duration start = time(row["start"]);
    return {ns(start), ns(start + time(row["duration"]))};
  }

  void read_operation(const StatsRow& row) {
    Work work = work_named(row["name"].text);
    work.grid = {count(row["grdx"]), count(row["grdy"]), count(row["grdz"])};
    work.block = {count(row["blkx"]), count(row["blky"]), count(row["blkz"])};
    work.registers = count(row["reg/trd"]);
    work.bytes = bytes(row["bytes"]) + bytes(row["stcsmem"]) + bytes(row["dymsmem"]);
    const Stream stream{process_,
                        builder_.device_named(row["device"].text.empty() ? "GPU" : row["device"].text),
                        count(row["ctx"]), count(row["strm"])};
    builder_.add_operation(span_of(row), builder_.stream(stream), builder_.work(work),
                           {process_, count(row["corrid"])});
  }

  void read_call(const StatsRow& row) {
    const std::uint32_t pid = count(row["pid"]);
    if (pid != pid_.value_or(pid))
      throw Error(
          "its calls are of several processes, and its GPU trace does not say whose each kernel is; import "
          "the SQLite export instead");
    pid_ = pid;
    builder_.add_call(span_of(row), builder_.thread(process_, count(row["tid"])),
                      builder_.api(api_named(row["name"].text)), count(row["result"]),
                      {process_, count(row["corrid"])});
  }

  struct Share {
    std::size_t line = 0;
    double percent = 0;
    int rows = 0;
    bool has_fractions = false;
  };

  const NumberReader& numbers_;
  TimelineBuilder builder_{"Nsight Systems", TimelineBuilder::Zero::start_of_run};
  ProcessId process_ = builder_.process(0);
  std::optional<std::uint32_t> pid_;
  std::map<StatsTable, Share> shares_;  ///< Of the first table of each kind.
  std::uint64_t left_out_ = 0;
};

}  // namespace

Runs import_nsys_stats(std::string_view text, const Progress& progress) {
  NumberReader numbers;
  std::optional<char> separator;
  read_stats_tables(text, progress.part(0, 0.4), [&](const StatsRow& row) {
    separator = row.header.separator();
    if (row.table == StatsTable::other) return;
    for (const std::string& cell : row.cells) numbers.observe(cell);
  });
  if (!separator) return {};
  if (!numbers.knows_mark() && *separator != ';') numbers.observe("0.5");
  std::deque<StatsImporter> importers;
  const SkippedLines skipped = read_stats_tables(text, progress.part(0.4, 1), [&](const StatsRow& row) {
    require_few_runs(row.run);
    while (importers.size() <= row.run) importers.emplace_back(numbers);
    importers.back().read(row);
  });
  Runs runs;
  for (StatsImporter& importer : importers) runs.push_back(std::move(importer).finish(skipped));
  const auto has_calls = [&runs](bool with_work) {
    return std::ranges::any_of(
        runs, [=](const auto& run) { return !run->calls.empty() && run->operations.empty() != with_work; });
  };
  if (has_calls(true) && has_calls(false))
    throw Error(
        "it has several runs, and their order does not say which calls go with which GPU trace; split it");
  return runs;
}

}  // namespace truelap::importers
