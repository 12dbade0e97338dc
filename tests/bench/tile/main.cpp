// Makes a large synthetic capture with the shape of a real one, by repeating the second half of its first
// run.

#include <fmt/format.h>

#include "core/model/error.h"
#include "core/model/trace_builder.h"
#include "core/store/capture_file.h"

namespace truelap {
namespace {

/// Calls `add(row)` for the rows of `table` from the first that `is_in`.
template <class Table, class IsIn, class Add>
void repeat(const Table& table, IsIn is_in, Add add) {
  for (std::uint32_t id = first_where(0, table.size(), [&](std::size_t at) { return is_in(table[at]); });
       id < table.size(); ++id)
    add(table[id]);
}

std::shared_ptr<const Trace> tiled(const Trace& real, std::size_t operations) {
  TraceBuilder builder;
  Trace& all = builder.draft();
  all = real;
  all.info.synthetic = true;
  all.calls = {};
  all.operations = {};
  builder.pack_as_it_grows();
  for (CallId id = 0; id < real.calls.size(); ++id) all.calls.push_back(real.calls[id]);
  for (OperationId id = 0; id < real.operations.size(); ++id) all.operations.push_back(real.operations[id]);

  const CallId first_call = real.operations[real.operations.size() / 2].call;
  if (first_call == no_id) throw Error("the operation in its middle has no call");
  const Time from = real.calls[first_call].start,
             until = real.operations[real.operations.size() - 1].end + 1ms;
  const auto starts_in = [from](const auto& row) { return row.start >= from; };
  const auto is_in = [from](const auto& row) { return row.time >= from; };
  const ClockReadId first_read =
      first_where(0, real.clock_reads.size(), [&](std::size_t at) { return is_in(real.clock_reads[at]); });
  const Duration period = std::max(until, extent(real).end) - from;
  for (Duration shift = period; all.operations.size() < operations; shift += period) {
    const std::uint32_t more_calls = all.calls.size() - first_call,
                        more_reads = all.clock_reads.size() - first_read;
    const auto later = [shift](auto row) { return row.start += shift, row.end += shift, row; };
    repeat(real.calls, starts_in, [&](const Call& call) { all.calls.push_back(later(call)); });
    repeat(real.ranges, starts_in, [&](const Range& range) { all.ranges.push_back(later(range)); });
    repeat(real.operations, starts_in, [&](Operation operation) {
      if (operation.call == no_id || operation.call < first_call) return;
      operation.call += more_calls;
      all.operations.push_back(later(operation));
    });
    repeat(real.samples, is_in, [&](Sample sample) { sample.time += shift, all.samples.push_back(sample); });
    repeat(real.task_switches, is_in,
           [&](TaskSwitch one) { one.time += shift, all.task_switches.push_back(one); });
    repeat(real.clock_reads, is_in,
           [&](ClockRead read) { read.time += shift, read.value += shift, all.clock_reads.push_back(read); });
    repeat(
        real.elapsed_times, [&](const ElapsedTime& one) { return one.call >= first_call; },
        [&](ElapsedTime one) { one.call += more_calls, all.elapsed_times.push_back(one); });
    repeat(
        real.subtractions, [&](const Subtraction& one) { return one.stop >= first_read; },
        [&](const Subtraction& one) {
          if (one.start >= first_read)
            all.subtractions.push_back({one.stop + more_reads, one.start + more_reads, one.site});
        });
  }
  fmt::print(
      "{:.1f} hours: {} calls, {} samples, {} clock reads, {} subtractions\n",
      std::chrono::duration<double>(all.operations[all.operations.size() - 1].end - from).count() / 3600,
      all.calls.size(), all.samples.size(), all.clock_reads.size(), all.subtractions.size());
  return std::move(builder).finish();
}

}  // namespace
}  // namespace truelap

int main(int argc, char** argv) try {
  using namespace truelap;
  if (argc != 4) {
    std::fputs("usage: tile_capture REAL_CAPTURE MILLIONS_OF_OPERATIONS NEW_CAPTURE\n", stderr);
    return 2;
  }
  store::save_capture({{tiled(*store::load_capture(argv[1]).runs.at(0), std::stoul(argv[2]) * 1'000'000)}},
                      argv[3]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "tile_capture: %s\n", error.what());
  return 1;
}
