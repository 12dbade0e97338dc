#include <fmt/format.h>

#include "core/exports/exports.h"
#include "core/exports/perfetto_stream.h"
#include "core/model/text.h"
#include "core/wording/headline.h"
#include "core/wording/kernel_names.h"
#include "core/wording/stopwatches.h"

namespace truelap::exports {
namespace {

class PerfettoRun {
 public:
  PerfettoRun(PerfettoStream& stream, const report::RunReport& run, std::uint64_t number,
              const std::string& title)
      : stream_(stream), run_(run), trace_(run.trace()), number_(number), root_(stream.add_track(0, title)) {}

  void write(const Progress& progress) {
    write_notices();
    for (std::size_t index = 0; index < run_.order.size(); ++index) {
      write_stopwatch(run_.analysis.stopwatches[run_.order[index]]);
      progress(0.3 * index / run_.order.size());
    }
    write_threads(progress.part(0.3, 0.6));
    write_devices(progress.part(0.6, 1));
  }

 private:
  std::uint64_t flow_of(CallId call) const { return call == no_id ? 0 : number_ << 32 | call; }

  /// Ranges and windows may start together, and then the longer must come first.
  static void add_all(SliceRow row, std::vector<Slice> slices) {
    std::stable_sort(slices.begin(), slices.end(), [](const Slice& a, const Slice& b) {
      return std::tie(a.interval.start, b.interval.end) < std::tie(b.interval.start, a.interval.end);
    });
    for (const Slice& slice : slices) row.add(slice);
    row.finish();
  }

  void write_notices() {
    SliceRow row(stream_, root_, "Notes", false);
    for (const Notice& notice : wording::notices_of(run_)) row.add({extent_, stream_.name(notice.message)});
    row.finish();
  }

  void write_stopwatch(const Stopwatch& stopwatch) {
    const TrackId group = stream_.add_track(
        root_, fmt::format("{} {}", upper_case(name_of(stopwatch.verdict)), wording::title_of(stopwatch)));
    const std::string summary = wording::summary_of(run_.analysis, stopwatch);
    std::vector<Slice> readings;
    std::vector<Slice> terms;
    std::vector<Slice> missed;
    for (const ReadingId id : stopwatch.readings) {
      const Reading& reading = run_.analysis.readings[id];
      Slice& slice = readings.emplace_back(
          Slice{reading.window, stream_.name(reading.failed ? "failed reading" : stopwatch.place)});
      slice.arguments = {{"verdict", name_of(reading.verdict)},
                         {"window", name_of(reading.window_basis)},
                         {"ledger", name_of(reading.ledger_basis)}};
      if (!reading.failed) slice.arguments.emplace_back("reading_ns", ns(reading.value));
      if (id == stopwatch.typical) slice.arguments.emplace_back("summary", summary);
      if (!reading.has_ledger()) continue;
      slice.arguments.emplace_back("missed_ns", ns(reading.missed));
      for (const TermInfo& term : all_terms) {
        if (reading.ledger[term.term] != 0ns)
          slice.arguments.emplace_back(term.name, ns(reading.ledger[term.term]));
      }
      const ReadingDetail detail = detail_of(run_.analysis, id);
      for (const Segment& segment : detail.segments)
        terms.push_back({segment.interval, stream_.name(name_of(segment.term))});
      for (const Interval interval : detail.missed) missed.push_back({interval, stream_.name("missed")});
    }
    add_all({stream_, group, "Readings", false}, std::move(readings));
    add_all({stream_, group, "Ledger", false}, std::move(terms));
    add_all({stream_, group, "Missed work", false}, std::move(missed));
  }

  std::string process_title(ProcessId id) const {
    const Process& process = trace_.processes[id];
    return fmt::format("{} {}{}", process.name.empty() ? "Process" : process.name, process.pid,
                       process.rank ? fmt::format(", rank {}", *process.rank) : "");
  }

  void write_threads(const Progress& progress) {
    std::vector<std::vector<Slice>> ranges(trace_.threads.size());
    for (std::size_t id = 0; id < trace_.ranges.size(); ++id) {
      const Range range = trace_.ranges[id];
      ranges[range.thread].push_back({range.interval(), stream_.name(trace_.names[range.name])});
    }
    std::vector<TrackId> processes(trace_.processes.size());
    std::vector<SliceRow> rows;
    for (const Thread& thread : trace_.threads) {
      TrackId& group = processes[thread.process];
      if (group == 0) group = stream_.add_track(root_, process_title(thread.process));
      const std::string title =
          fmt::format("{} {}", thread.name.empty() ? "Thread" : thread.name, thread.tid);
      add_all({stream_, group, title + ": ranges", true}, std::move(ranges[rows.size()]));
      rows.emplace_back(stream_, group, title + ": CUDA calls", true);
    }
    std::vector<std::uint64_t> names(trace_.apis.size());
    for (CallId id = 0; id < trace_.calls.size(); ++id) {
      if (id % 65'536 == 0) progress(static_cast<double>(id) / trace_.calls.size());
      const Call call = trace_.calls[id];
      const Api& api = trace_.apis[call.api];
      if (names[call.api] == 0) names[call.api] = stream_.name(api.name);
      Slice slice{call.interval(), names[call.api], submits(api.kind) ? flow_of(id) : 0};
      if (call.result != 0) slice.arguments.emplace_back("result", std::int64_t{call.result});
      rows[call.thread].add(slice);
    }
    for (SliceRow& row : rows) row.finish();
  }

  void write_devices(const Progress& progress) {
    std::vector<TrackId> devices;
    devices.reserve(trace_.devices.size());
    for (const Device& device : trace_.devices) {
      devices.push_back(stream_.add_track(root_, fmt::format("GPU {} {}", device.ordinal, device.name)));
    }
    std::vector<SliceRow> rows;
    for (const Stream& stream : trace_.streams) {
      const std::string owner = trace_.processes.size() > 1 ? " of " + process_title(stream.process) : "";
      rows.emplace_back(stream_, devices[stream.device], fmt::format("Stream {}{}", stream.number, owner),
                        false);
    }
    std::vector<std::uint64_t> names(trace_.names.size());
    std::vector<std::string> shapes(trace_.works.size());
    for (const KernelRow& kernel : run_.kernels) shapes[kernel.work] = kernel.shape;
    for (OperationId id = 0; id < trace_.operations.size(); ++id) {
      if (id % 65'536 == 0) progress(static_cast<double>(id) / trace_.operations.size());
      const Operation operation = trace_.operations[id];
      const Work& work = trace_.works[operation.work];
      if (names[work.name] == 0) names[work.name] = stream_.name(demangle(trace_.names[work.name]));
      Slice slice{operation.interval(), names[work.name], flow_of(operation.call)};
      if (!shapes[operation.work].empty()) slice.arguments.emplace_back("shape", shapes[operation.work]);
      if (!is_kernel_time(work.kind))
        slice.arguments.emplace_back("bytes", static_cast<std::int64_t>(work.bytes));
      rows[operation.stream].add(slice);
    }
    for (SliceRow& row : rows) row.finish();
    std::vector<std::vector<Slice>> moves(devices.size());
    for (std::size_t id = 0; id < trace_.migrations.size(); ++id) {
      const Migration move = trace_.migrations[id];
      moves[move.device].push_back(
          {move.interval(), stream_.name(wording::describe_migration(trace_, move))});
    }
    for (DeviceId id = 0; id < devices.size(); ++id)
      add_all({stream_, devices[id], "Unified memory", false}, std::move(moves[id]));
    write_counter(devices, "SM clock (MHz)", &Condition::sm_mhz);
    write_counter(devices, "Memory clock (MHz)", &Condition::memory_mhz);
    write_counter(devices, "Power (mW)", &Condition::milliwatts);
    write_counter(devices, "Temperature (°C)", &Condition::celsius);
    write_counter(devices, "Other processes", &Condition::other_processes);
  }

  void write_counter(const std::vector<TrackId>& devices, const char* name, std::int32_t Condition::*field) {
    std::vector<TrackId> tracks(devices.size());
    for (std::size_t id = 0; id < trace_.conditions.size(); ++id) {
      const Condition sample = trace_.conditions[id];
      if (sample.*field < 0) continue;
      if (tracks[sample.device] == 0)
        tracks[sample.device] = stream_.add_track(devices[sample.device], name, true);
      stream_.count(tracks[sample.device], sample.time, sample.*field);
    }
  }

  PerfettoStream& stream_;
  const report::RunReport& run_;
  const Trace& trace_;
  Interval extent_ = extent(trace_);
  std::uint64_t number_;
  TrackId root_;
};

}  // namespace

void write_perfetto(std::ostream& out, const report::Report& report, const Progress& progress) {
  Time zero{};
  for (const report::RunReport& run : report.runs) {
    zero = std::min(zero, extent(run.trace()).start);
    for (const spans::Reading& reading : run.analysis.spans().readings)
      zero = std::min(zero, reading.window.start);
  }
  PerfettoStream stream(out, zero);
  const auto runs = static_cast<double>(report.runs.size());
  for (std::size_t index = 0; index < report.runs.size(); ++index) {
    const report::RunReport& run = report.runs[index];
    const std::string title = fmt::format("Run {}: {}", index + 1, wording::describe_run(run.trace()));
    PerfettoRun(stream, run, index + 1, title).write(progress.part(index / runs, (index + 1) / runs));
  }
}

}  // namespace truelap::exports
