#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include "core/exports/exports.h"
#include "core/model/text.h"
#include "core/store/database.h"
#include "core/wording/findings.h"
#include "core/wording/headline.h"
#include "core/wording/stopwatches.h"

namespace truelap::exports {
namespace {

/// An id that may be `no_id`, which is NULL in the export.
std::optional<std::int64_t> reference(std::uint32_t id) {
  return id == no_id ? std::nullopt : std::optional<std::int64_t>(id);
}
template <class Value>
std::optional<Value> known_if(bool is_known, Value value) {
  return is_known ? std::optional(value) : std::nullopt;
}

/// A table whose rows begin with their run.
class ExportTable {
 public:
  ExportTable(store::Database& database, std::string_view name, const std::string& columns)
      : insert_([&] {
          std::vector<std::string> definitions{"run INTEGER"};
          for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 2) {
            end = columns.find(", ", start);
            const std::string column = columns.substr(start, end - start);
            definitions.push_back(column.find(' ') == std::string::npos ? column + " INTEGER" : column);
          }
          return database.create_table(name, definitions);
        }()) {}

  void add(std::size_t run, const auto&... values) {
    put(run + 1);
    (put(values), ...);
    insert_.run();
    texts_.clear();
  }

 private:
  void put(std::integral auto value) { insert_.bind(static_cast<std::int64_t>(value)); }
  void put(double value) { insert_.bind_real(value); }
  void put(std::string_view text) { insert_.bind(texts_.emplace_back(valid_utf8(text))); }
  void put(Time time) { put(ns(time)); }
  void put(Duration duration) { put(ns(duration)); }
  template <class Value>
  void put(const std::optional<Value>& value) {
    if (value) return put(*value);
    insert_.bind_null();
  }
  void put(const Reading& reading) {
    for (const TermInfo& term : all_terms) put(known_if(reading.has_ledger(), reading.ledger[term.term]));
  }

  store::Statement insert_;
  std::deque<std::string> texts_;  ///< Of the row that is being bound.
};

class SqliteExporter {
 public:
  SqliteExporter(store::Database& database, const report::Report& report)
      : database_(database), report_(report) {}

  void write(const Progress& progress) {
    write_run_facts();
    write_entities();
    write_stopwatches();
    write_timeline(progress);
    database_.execute(
        "CREATE UNIQUE INDEX works_by_id ON works(run, id);"
        "CREATE VIEW kernels AS SELECT o.*, o.end_ns - o.start_ns AS duration_ns, w.name, w.short_name, "
        "w.grid_x, "
        "w.grid_y, w.grid_z, w.block_x, w.block_y, w.block_z FROM operations o JOIN works w ON w.run = o.run "
        "AND "
        "w.id = o.work WHERE w.kind IN ('kernel', 'graph');"
        "PRAGMA user_version = 1");
  }

 private:
  /// Calls `add(table, run, id, row)` for each of `rows_of(run's report)`.
  template <class RowsOf, class Add>
  void table(std::string_view name, const std::string& columns, RowsOf rows_of, Add add,
             const Progress& progress = {}) {
    ExportTable out(database_, name, columns);
    for (run_ = 0; run_ < report_.runs.size(); ++run_) {
      const auto& rows = member_of(report_.runs[run_], rows_of);
      for (std::size_t id = 0; id < rows.size(); ++id) {
        if (id % 65'536 == 0) progress((run_ + static_cast<double>(id) / rows.size()) / report_.runs.size());
        add([&](const auto&... values) { out.add(run_, values...); }, id, rows[id]);
      }
    }
  }
  template <class Rows>
  static const Rows& member_of(const report::RunReport& run, Rows Trace::*rows) {
    return run.trace().*rows;
  }
  template <class Rows>
  static const Rows& member_of(const report::RunReport& run, Rows Analysis::*rows) {
    return run.analysis.*rows;
  }
  template <class Rows>
  static Rows member_of(const report::RunReport& run, Rows (*rows_of)(const report::RunReport&)) {
    return rows_of(run);
  }

  const Trace& trace() const { return report_.runs[run_].trace(); }

  void write_run_facts() {
    ExportTable runs(
        database_, "runs",
        "kind TEXT, tool TEXT, command TEXT, folder TEXT, host TEXT, unix_ns_at_zero, exit_code, signal, "
        "complete, lost_records, synthetic, sweep_name TEXT, sweep_value TEXT");
    for (run_ = 0; run_ < report_.runs.size(); ++run_) {
      const RunInfo& info = trace().info;
      const SweepPoint sweep = info.sweep.value_or(SweepPoint{});
      runs.add(run_, name_of(info.kind), info.tool, fmt::format("{}", fmt::join(info.command, " ")),
               info.folder, info.host, info.unix_ns_at_zero, info.exit_code, info.signal, info.complete,
               lost_records(trace()), info.synthetic, known_if(info.sweep.has_value(), sweep.name),
               known_if(info.sweep.has_value(), sweep.value));
    }
    table("notices", "id TEXT, message TEXT", &wording::notices_of,
          [](auto add, auto, const Notice& row) { add(row.id, row.message); });
    table("output", "time_ns, is_stderr, text TEXT", &Trace::output,
          [](auto add, auto, const OutputChunk& row) { add(row.time, row.is_stderr, row.bytes); });
  }

  void write_entities() {
    table("processes", "id, pid, name TEXT, host TEXT, rank", &Trace::processes,
          [](auto add, auto id, const Process& row) { add(id, row.pid, row.name, row.host, row.rank); });
    table("threads", "id, process, tid, name TEXT", &Trace::threads,
          [](auto add, auto id, const Thread& row) { add(id, row.process, row.tid, row.name); });
    table("devices", "id, ordinal, name TEXT, sm_count", &Trace::devices,
          [](auto add, auto id, const Device& row) { add(id, row.ordinal, row.name, row.sm_count); });
    table("streams", "id, process, device, context, number", &Trace::streams,
          [](auto add, auto id, const Stream& row) {
            add(id, row.process, row.device, row.context, row.number);
          });
    table("works",
          "id, kind TEXT, name TEXT, short_name TEXT, grid_x, grid_y, grid_z, block_x, block_y, block_z, "
          "registers, bytes",
          &Trace::works, [this](auto add, auto id, const Work& row) {
            constexpr std::array kinds{"kernel", "copy", "memset", "graph"};
            const std::string name = demangle(trace().names[row.name]);
            const auto stated = [](std::uint32_t value) { return known_if(value != 0, value); };
            add(id, kinds.at(static_cast<std::size_t>(row.kind)), name, short_name(name), stated(row.grid[0]),
                stated(row.grid[1]), stated(row.grid[2]), stated(row.block[0]), stated(row.block[1]),
                stated(row.block[2]), stated(row.registers), row.bytes);
          });
    table("summaries", "id, work, device, launches, total_ns", &Trace::summaries,
          [](auto add, auto id, const KernelSummary& row) {
            add(id, row.work, reference(row.device), row.launches, row.total);
          });
    table("metrics", "summary, name TEXT, unit TEXT, value REAL", &Trace::summaries,
          [](auto add, auto id, const KernelSummary& row) {
            for (const Metric& metric : row.metrics) add(id, metric.name, metric.unit, metric.value);
          });
  }

  void write_stopwatches() {
    table(
        "stopwatches",
        "id, stable_id TEXT, kind TEXT, place TEXT, timer TEXT, label TEXT, start_file TEXT, start_line, "
        "stop_file TEXT, stop_line, confidence TEXT, readings, typical_reading, verdict TEXT, summary TEXT, "
        "owner TEXT, pairing TEXT",
        &Analysis::stopwatches, [this](auto add, auto id, const Stopwatch& row) {
          add(id, row.id, name_of(row.kind), row.place, row.timer, row.label, row.start.file,
              known_if(row.start.line != 0, row.start.line), row.stop.file,
              known_if(row.stop.line != 0, row.stop.line), name_of(row.confidence), row.readings.size(),
              row.typical, name_of(row.verdict), wording::summary_of(report_.runs[run_].analysis, row),
              name_of(row.owner), name_of(row.pairing));
        });
    table("findings",
          "stopwatch, id TEXT, severity TEXT, basis TEXT, size_ns, readings, message TEXT, fix TEXT",
          &Analysis::stopwatches, [this](auto add, auto id, const Stopwatch& row) {
            for (const Finding& each : row.findings) {
              const wording::Told told = wording::tell(report_.runs[run_], id, each);
              add(id, each.id, name_of(each.severity), name_of(each.basis), each.size, each.readings,
                  told.message, told.fix);
            }
          });
    std::string columns =
        "id, stopwatch, thread, start_ns, end_ns, reading_ns, verdict TEXT, steady, window_basis TEXT, "
        "ledger_basis TEXT, kernel_count, kernel_sum_ns, missed_ns";
    for (const TermInfo& term : all_terms) columns += fmt::format(", {}_ns", term.name);
    table("readings", columns, &Analysis::readings, [](auto add, auto id, const Reading& row) {
      const bool is_known = row.has_ledger();
      add(id, row.stopwatch, row.thread, row.window.start, row.window.end, known_if(!row.failed, row.value),
          name_of(row.verdict), row.steady, name_of(row.window_basis), name_of(row.ledger_basis),
          known_if(is_known, row.own.kernels), known_if(is_known, row.own.kernel_sum),
          known_if(is_known, row.missed), row);
    });
  }

  void write_timeline(const Progress& progress) {
    table(
        "calls", "id, start_ns, end_ns, thread, name TEXT, result, stream, event", &Trace::calls,
        [this](auto add, auto id, const Call& row) {
          add(id, row.start, row.end, row.thread, trace().apis[row.api].name, row.result,
              reference(row.stream), reference(row.event));
        },
        progress.part(0, 0.5));
    table(
        "operations", "id, start_ns, end_ns, call, stream, work", &Trace::operations,
        [](auto add, auto id, const Operation& row) {
          add(id, row.start, row.end, reference(row.call), row.stream, row.work);
        },
        progress.part(0.5, 0.95));
    table(
        "ranges", "start_ns, end_ns, thread, name TEXT", &Trace::ranges,
        [this](auto add, auto, const Range& row) {
          add(row.start, row.end, row.thread, trace().names[row.name]);
        },
        progress.part(0.95, 1));
    table("migrations", "start_ns, end_ns, process, device, to_host, cause TEXT, bytes", &Trace::migrations,
          [](auto add, auto, const Migration& row) {
            add(row.start, row.end, row.process, row.device, row.to_host, name_of(row.cause), row.bytes);
          });
    table("conditions",
          "time_ns, device, sm_mhz, memory_mhz, throttle_reasons, milliwatts, celsius, other_processes",
          &Trace::conditions, [](auto add, auto, const Condition& row) {
            const auto sampled = [](std::int32_t value) { return known_if(value >= 0, value); };
            add(row.time, row.device, sampled(row.sm_mhz), sampled(row.memory_mhz),
                sampled(row.throttle_reasons), sampled(row.milliwatts), sampled(row.celsius),
                sampled(row.other_processes));
          });
  }

  store::Database& database_;
  const report::Report& report_;
  std::size_t run_ = 0;
};

}  // namespace

void export_sqlite(const std::filesystem::path& path, const report::Report& report,
                   const Progress& progress) {
  store::write_database(path,
                        [&](store::Database& database) { SqliteExporter(database, report).write(progress); });
}

}  // namespace truelap::exports
