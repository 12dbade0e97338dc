// Every table and column of a capture, by name. To store something more, name it here: older captures then
// read as if it had its default, which must mean "not recorded". A name never changes its meaning.
#pragma once

#include "core/store/stored_run.h"

namespace truelap::store {

// Plain tables. `fields(row, field)` calls `field(name, member)` for each column, to write and to read.

struct RunRow {
  RunInfo info;  ///< Its lists have tables of their own.
  std::optional<std::string> sweep_name;
  std::string sweep_value;
};

/// An item of a list that belongs to a row of another table.
template <class Item>
struct Owned {
  std::uint32_t owner = 0;
  Item item{};
};

void fields(RunRow& run, auto& field) {
  field("kind", run.info.kind)("tool", run.info.tool)("synthetic", run.info.synthetic);
  field("folder", run.info.folder)("host", run.info.host)("unix_ns_at_zero", run.info.unix_ns_at_zero);
  field("driver_version", run.info.driver_version)("cuda_version", run.info.cuda_version);
  field("exit_code", run.info.exit_code)("signal", run.info.signal)("complete", run.info.complete);
  field("sought_subtractions", run.info.sought_subtractions)("cupti_version", run.info.cupti_version);
  field("sweep_name", run.sweep_name)("sweep_value", run.sweep_value)("experiment", run.info.experiment);
}

void fields(std::string& text, auto& field) {
  field("text", text);
}

void fields(std::pair<std::string, std::string>& variable, auto& field) {
  field("name", variable.first)("value", variable.second);
}

void fields(Gap& gap, auto& field) {
  field("kind", gap.kind)("start_ns", gap.interval.start)("end_ns", gap.interval.end);
  field("process", gap.process)("records", gap.records);
}

void fields(Notice& notice, auto& field) {
  field("name", notice.id)("message", notice.message);
}

void fields(OutputChunk& chunk, auto& field) {
  field("time_ns", chunk.time)("is_stderr", chunk.is_stderr)("text", chunk.bytes);
}

void fields(Process& process, auto& field) {
  field("pid", process.pid)("name", process.name)("host", process.host)("rank", process.rank);
}

void fields(Thread& thread, auto& field) {
  field("process", thread.process)("tid", thread.tid)("name", thread.name);
}

void fields(Device& device, auto& field) {
  field("ordinal", device.ordinal)("name", device.name)("uuid", device.uuid);
  field("sm_count", device.sm_count)("nominal_clock_hz", device.nominal_clock_hz);
  field("compute_capability", device.compute_capability)("l2_bytes", device.l2_bytes);
  field("memory_bytes_per_second", device.memory_bytes_per_second);
  field("link_bytes_per_second", device.link_bytes_per_second);
}

void fields(Stream& stream, auto& field) {
  field("process", stream.process)("device", stream.device)("context", stream.context);
  field("number", stream.number)("kind", stream.kind);
}

void fields(Work& work, auto& field) {
  field("kind", work.kind)("name", work.name);
  field("grid_x", work.grid[0])("grid_y", work.grid[1])("grid_z", work.grid[2]);
  field("block_x", work.block[0])("block_y", work.block[1])("block_z", work.block[2]);
  field("registers", work.registers)("bytes", work.bytes)("host_memory", work.memory);
  field("graph_kernels", work.graph_kernels)("is_debug_build", work.is_debug_build);
}

void fields(Api& api, auto& field) {
  field("name", api.name)("kind", api.kind);
}

void fields(CallCost& cost, auto& field) {
  field("api", cost.api)("calls", cost.calls)("before_ns", cost.before)("after_ns", cost.after);
}

void fields(HostClock& clock, auto& field) {
  field("function", clock.function)("name", clock.name)("kind", clock.kind)("step_ns", clock.step);
}

void fields(SourceFile& source, auto& field) {
  field("path", source.path)("size", source.size)("crc32", source.crc32);
}

void fields(SourceLine& line, auto& field) {
  field("path", line.path)("number", line.number)("text", line.text);
}
void fields(Fingerprint& print, auto& field) {
  field("site", print.site)("value", print.value)("roles", print.roles);
}

void fields(KernelSummary& summary, auto& field) {
  field("work", summary.work)("device", summary.device)("launches", summary.launches);
  field("total_ns", summary.total);
}

void fields(Owned<Metric>& metric, auto& field) {
  field("summary", metric.owner)("name", metric.item.name)("unit", metric.item.unit);
  field("value", metric.item.value);
}

void fields(ChunkEntry& chunk, auto& field) {
  field("table_name", chunk.table)("column_name", chunk.column)("start_ns", chunk.start)("end_ns", chunk.end);
  field("first_row", chunk.first_row)("row_count", chunk.shape.rows)("id", chunk.shape.id);
  field("coding", chunk.shape.coding)("width", chunk.shape.width);
}

/// The plain tables that a report can do without, so that a capture still opens with one taken out.
constexpr std::array<std::string_view, 5> optional_tables{"arguments", "environment", "output", "sources",
                                                          "source_lines"};

/// Calls `table(name, rows_of)` for each list of a run, or `table(name, rows, member)` for the lists inside
/// its rows.
void for_each_plain_table(auto& table) {
  const auto of_trace = [](auto member) {
    return [member](auto& run) -> auto& {
      return run.trace.*member;
    };
  };
  table(
      "arguments", [](auto& run) -> auto& { return run.trace.info.command; });
  table(
      "environment", [](auto& run) -> auto& { return run.trace.info.environment; });
  table("gaps", of_trace(&Trace::gaps));
  table("notices", of_trace(&Trace::notices));
  table("output", of_trace(&Trace::output));
  table("processes", of_trace(&Trace::processes));
  table("threads", of_trace(&Trace::threads));
  table("devices", of_trace(&Trace::devices));
  table("streams", of_trace(&Trace::streams));
  table("names", of_trace(&Trace::names));
  table("works", of_trace(&Trace::works));
  table("apis", of_trace(&Trace::apis));
  table("call_costs", of_trace(&Trace::call_costs));
  table("clocks", of_trace(&Trace::clocks));
  table("sources", of_trace(&Trace::sources));
  table("source_lines", of_trace(&Trace::source_lines));
  table("fingerprints", of_trace(&Trace::fingerprints));
  table("summaries", of_trace(&Trace::summaries));
  table("metrics", &Trace::summaries, &KernelSummary::metrics);
  table(
      "chunks", [](auto& run) -> auto& { return run.chunks; });
}

// Chunked tables.

template <auto Member>
struct Named {
  const char* name;
  Coding coding = Coding::plain;  ///< Lengths come straight after their starts.
};

/// A file's size bounds its rows, and so a reader's memory: it has a byte for every so many.
constexpr std::size_t bulk_rows_a_byte = 1, levels_a_byte = 8, letters_a_byte = 32;

/// Calls `table(name, rows, rows a byte, columns...)` for each.
void for_each_chunked_table(auto& run, auto table) {
  using enum Coding;
  table("calls", run.trace.calls, bulk_rows_a_byte, Named<&Call::start>{"start_ns", delta},
        Named<&Call::end>{"end_ns", length}, Named<&Call::thread>{"thread"}, Named<&Call::api>{"api"},
        Named<&Call::result>{"result"}, Named<&Call::stream>{"stream"}, Named<&Call::event>{"event", delta},
        Named<&Call::site>{"site"}, Named<&Call::flags>{"flags"});
  table("operations", run.trace.operations, bulk_rows_a_byte, Named<&Operation::start>{"start_ns", delta},
        Named<&Operation::end>{"end_ns", length}, Named<&Operation::call>{"call", delta},
        Named<&Operation::stream>{"stream"}, Named<&Operation::work>{"work"});
  table("elapsed_times", run.trace.elapsed_times, bulk_rows_a_byte, Named<&ElapsedTime::call>{"call", delta},
        Named<&ElapsedTime::start>{"start_event", delta}, Named<&ElapsedTime::stop>{"stop_event", delta},
        Named<&ElapsedTime::bits>{"bits", delta});
  table("event_stamps", run.trace.event_stamps, bulk_rows_a_byte, Named<&EventStamp::call>{"call", delta},
        Named<&EventStamp::event>{"event", delta}, Named<&EventStamp::time>{"time_ns", delta});
  table("clock_reads", run.trace.clock_reads, bulk_rows_a_byte, Named<&ClockRead::time>{"time_ns", delta},
        Named<&ClockRead::value>{"value_ns", delta}, Named<&ClockRead::thread>{"thread"},
        Named<&ClockRead::clock>{"clock"}, Named<&ClockRead::site>{"site"},
        Named<&ClockRead::skipped>{"skipped"}, Named<&ClockRead::use>{"use"});
  table("subtractions", run.trace.subtractions, bulk_rows_a_byte,
        Named<&Subtraction::stop>{"stop_read", delta}, Named<&Subtraction::start>{"start_read", delta},
        Named<&Subtraction::site>{"site"});
  table("task_switches", run.trace.task_switches, bulk_rows_a_byte,
        Named<&TaskSwitch::time>{"time_ns", delta}, Named<&TaskSwitch::thread>{"thread"},
        Named<&TaskSwitch::task>{"task"});
  table("samples", run.trace.samples, bulk_rows_a_byte, Named<&Sample::time>{"time_ns", delta},
        Named<&Sample::thread>{"thread"}, Named<&Sample::site>{"site"}, Named<&Sample::cpu>{"cpu_ns"},
        Named<&Sample::is_collecting>{"is_collecting"});
  table("overheads", run.trace.overheads, bulk_rows_a_byte, Named<&Overhead::start>{"start_ns", delta},
        Named<&Overhead::end>{"end_ns", length}, Named<&Overhead::thread>{"thread"},
        Named<&Overhead::kind>{"kind"});
  table("ranges", run.trace.ranges, bulk_rows_a_byte, Named<&Range::start>{"start_ns", delta},
        Named<&Range::end>{"end_ns", length}, Named<&Range::thread>{"thread"}, Named<&Range::name>{"name"});
  table("allocations", run.trace.allocations, bulk_rows_a_byte, Named<&Allocation::start>{"start_ns", delta},
        Named<&Allocation::end>{"end_ns", length}, Named<&Allocation::process>{"process"},
        Named<&Allocation::kind>{"kind"}, Named<&Allocation::bytes>{"bytes"});
  table("migrations", run.trace.migrations, bulk_rows_a_byte, Named<&Migration::start>{"start_ns", delta},
        Named<&Migration::end>{"end_ns", length}, Named<&Migration::process>{"process"},
        Named<&Migration::device>{"device"}, Named<&Migration::to_host>{"to_host"},
        Named<&Migration::cause>{"cause"}, Named<&Migration::bytes>{"bytes"});
  table("conditions", run.trace.conditions, bulk_rows_a_byte, Named<&Condition::time>{"time_ns", delta},
        Named<&Condition::device>{"device"}, Named<&Condition::sm_mhz>{"sm_mhz", delta},
        Named<&Condition::memory_mhz>{"memory_mhz", delta},
        Named<&Condition::throttle_reasons>{"throttle_reasons"},
        Named<&Condition::milliwatts>{"milliwatts", delta}, Named<&Condition::celsius>{"celsius", delta},
        Named<&Condition::other_processes>{"other_processes"});
  const auto outline = [&table](const char* clusters, const char* tallies, auto& of) {
    table(clusters, of.clusters, bulk_rows_a_byte, Named<&Cluster::start>{"start_ns", delta},
          Named<&Cluster::end>{"end_ns", length}, Named<&Cluster::busy>{"busy_ns"},
          Named<&Cluster::first>{"first_row", delta}, Named<&Cluster::rows>{"row_count"},
          Named<&Cluster::owner>{"owner"}, Named<&Cluster::what>{"what"}, Named<&Cluster::track>{"track"});
    table(tallies, of.tallies, bulk_rows_a_byte, Named<&PageTally::page>{"page", delta},
          Named<&PageTally::what>{"what", delta}, Named<&PageTally::rows>{"row_count"});
  };
  outline("call_clusters", "call_tallies", run.call_outline);
  outline("operation_clusters", "operation_tallies", run.operation_outline);
  table("frames", run.stacks.frames, bulk_rows_a_byte, Named<&PackedFrame::line>{"line"},
        Named<&PackedFrame::kind>{"kind"}, Named<&PackedFrame::offset>{"offset"},
        Named<&PackedFrame::function_size>{"function_size"}, Named<&PackedFrame::file_size>{"file_size"},
        Named<&PackedFrame::module_size>{"module_size"});
  table("frame_letters", run.stacks.letters, letters_a_byte, Named<&Single<char>::value>{"letter"});
  table("sites", run.stacks.depths, bulk_rows_a_byte, Named<&Single<std::uint32_t>::value>{"depth"});
  table("site_frames", run.stacks.levels, levels_a_byte, Named<&Single<FrameId>::value>{"frame"});
}

}  // namespace truelap::store
