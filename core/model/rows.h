#pragma once

// The bulk rows of a trace. Enumerators are stored in captures by value: add new ones at the end.

#include <bit>
#include <cstdint>

#include "core/model/entities.h"
#include "core/model/paged_table.h"

namespace truelap {

using CallId = std::uint32_t;
using OperationId = std::uint32_t;
using ClockReadId = std::uint32_t;
/// Names one CUDA event from its creation to its destruction, across all processes of the run.
using EventId = std::uint32_t;

namespace call_flag {
constexpr std::uint8_t captured = 1;         ///< Went into a stream capture, so nothing ran.
constexpr std::uint8_t empty = 2;            ///< Had nothing to run: a graph with no work, a zero-byte copy.
constexpr std::uint8_t timing_disabled = 4;  ///< Recorded an event made with cudaEventDisableTiming.
}  // namespace call_flag

/// The CUresult values that the analysis knows by name.
namespace cuda_result {
constexpr std::uint16_t no_binary_for_gpu = 209;
constexpr std::uint16_t not_ready = 600;
}  // namespace cuda_result

/// One CUDA API call on the host.
struct Call {
  Time start{};
  Time end{};
  ThreadId thread = 0;
  ApiId api = 0;
  std::uint16_t result = 0;  ///< The CUresult; 0 is success.
  StreamId stream = no_id;   ///< For a device wait or a call with no stream argument: the legacy stream.
  EventId event = no_id;     ///< The event recorded, waited for or queried.
  SiteId site = no_id;
  std::uint8_t flags = 0;

  Interval interval() const { return {start, end}; }
};
using Calls = PagedTable<Call, &Call::start, &Call::end, &Call::thread, &Call::api, &Call::result,
                         &Call::stream, &Call::event, &Call::site, &Call::flags>;

/// One piece of GPU work. One call may submit several: a graph traced node by node, a batched copy.
struct Operation {
  Time start{};
  Time end{};
  CallId call = no_id;  ///< no_id if the call is not in the trace.
  StreamId stream = 0;
  WorkId work = 0;

  Interval interval() const { return {start, end}; }
};
using Operations = PagedTable<Operation, &Operation::start, &Operation::end, &Operation::call,
                              &Operation::stream, &Operation::work>;

using OperationReader = Operations::Reader<&Operation::start, &Operation::end, &Operation::call,
                                           &Operation::stream, &Operation::work>;

/// The arguments and result of one cudaEventElapsedTime call. Its return code is the call's.
struct ElapsedTime {
  CallId call = 0;
  EventId start = no_id;
  EventId stop = no_id;
  std::uint32_t bits = 0;  ///< The float that the program received; meaningless if the call failed.

  float milliseconds() const { return std::bit_cast<float>(bits); }
};
using ElapsedTimes =
    ColumnTable<ElapsedTime, &ElapsedTime::call, &ElapsedTime::start, &ElapsedTime::stop, &ElapsedTime::bits>;

/// When the GPU says that it reached an event. Present only if asked for.
struct EventStamp {
  CallId call = 0;  ///< The event record, or the graph launch that ran it.
  EventId event = no_id;
  Time time{};
};
using EventStamps = ColumnTable<EventStamp, &EventStamp::call, &EventStamp::event, &EventStamp::time>;

/// What the program's code shows that it does with a clock's value, other than subtract it.
enum class ReadUse : std::uint8_t { unknown, seed, deadline };

/// One read of a host clock by the program.
struct ClockRead {
  Time time{};       ///< When the value was taken, on the trace's clock.
  Duration value{};  ///< What the program received, from that clock's own zero.
  ThreadId thread = 0;
  ClockId clock = 0;
  SiteId site = no_id;
  std::uint32_t skipped = 0;  ///< Reads of a polling loop just before this one that were counted, not kept.
  ReadUse use = ReadUse::unknown;
};
using ClockReads = PagedTable<ClockRead, &ClockRead::time, &ClockRead::value, &ClockRead::thread,
                              &ClockRead::clock, &ClockRead::site, &ClockRead::skipped, &ClockRead::use>;

/// The program took one clock read from another: seen as it ran in Python, and in its code if native.
struct Subtraction {
  ClockReadId stop = 0;
  ClockReadId start = 0;
  SiteId site = no_id;
};

using Subtractions = ColumnTable<Subtraction, &Subtraction::stop, &Subtraction::start, &Subtraction::site>;

/// Tells the coroutine tasks of one thread apart; 0 is none. A finished task's may serve again.
using TaskId = std::uint32_t;

/// From `time` on, the thread's calls and clock reads are those of `task`.
struct TaskSwitch {
  Time time{};
  ThreadId thread = 0;
  TaskId task = 0;
};

using TaskSwitches = ColumnTable<TaskSwitch, &TaskSwitch::time, &TaskSwitch::thread, &TaskSwitch::task>;

/// Where a thread was at one instant.
struct Sample {
  Time time{};
  ThreadId thread = 0;
  SiteId site = 0;
  Duration cpu{};  ///< The CPU time that it had used since its previous sample; unknown in an import.
  std::uint8_t is_collecting = 0;  ///< The interpreter's garbage collector was running.
};
using Samples =
    PagedTable<Sample, &Sample::time, &Sample::thread, &Sample::site, &Sample::cpu, &Sample::is_collecting>;

enum class OverheadKind : std::uint8_t {
  tracer,      ///< The recorder's or CUPTI's own work on one of the program's threads.
  setup,       ///< Lazy loading, or JIT, inside another call.
  queue_full,  ///< A full launch queue blocked the thread.
};

struct Overhead {
  Time start{};
  Time end{};
  ThreadId thread = 0;
  OverheadKind kind = OverheadKind::tracer;

  Interval interval() const { return {start, end}; }
};
using Overheads = ColumnTable<Overhead, &Overhead::start, &Overhead::end, &Overhead::thread, &Overhead::kind>;

/// An NVTX range or a framework's annotation, on the host. A mark has no length.
struct Range {
  Time start{};
  Time end{};
  ThreadId thread = 0;
  NameId name = 0;

  Interval interval() const { return {start, end}; }
};
using Ranges = ColumnTable<Range, &Range::start, &Range::end, &Range::thread, &Range::name>;

/// `unsized` is device memory whose size and end were not recorded, such as an array.
enum class MemoryKind : std::uint8_t { device, managed, pinned, unsized };

struct Allocation {
  Time start{};
  Time end{};  ///< `latest_time` if it was never freed.
  ProcessId process = 0;
  MemoryKind kind = MemoryKind::device;
  std::uint64_t bytes = 0;

  Interval interval() const { return {start, end}; }
};
using Allocations = ColumnTable<Allocation, &Allocation::start, &Allocation::end, &Allocation::process,
                                &Allocation::kind, &Allocation::bytes>;

/// `fault` includes the neighbouring pages that the driver moves with one.
enum class MigrationCause : std::uint8_t { fault, prefetch, eviction };

constexpr std::string_view name_of(MigrationCause cause) {
  return std::array{"fault", "prefetch", "eviction"}[static_cast<std::size_t>(cause)];
}

/// A burst of unified memory's pages moving. Those of a known prefetch call are its operations instead.
struct Migration {
  Time start{};
  Time end{};
  ProcessId process = 0;
  DeviceId device = 0;  ///< That they went to, or else left.
  std::uint8_t to_host = 0;
  MigrationCause cause = MigrationCause::fault;
  std::uint64_t bytes = 0;  ///< At least: the driver loses records in a flood.

  Interval interval() const { return {start, end}; }
};
using Migrations = ColumnTable<Migration, &Migration::start, &Migration::end, &Migration::process,
                               &Migration::device, &Migration::to_host, &Migration::cause, &Migration::bytes>;

/// One sample of a GPU's state. A negative field is unavailable.
struct Condition {
  Time time{};
  DeviceId device = 0;
  std::int32_t sm_mhz = -1;
  std::int32_t memory_mhz = -1;
  std::int32_t throttle_reasons = -1;  ///< NVML's bit mask.
  std::int32_t milliwatts = -1;
  std::int32_t celsius = -1;
  std::int32_t other_processes = -1;  ///< Processes on this GPU that are not part of the run.
};
using Conditions = ColumnTable<Condition, &Condition::time, &Condition::device, &Condition::sm_mhz,
                               &Condition::memory_mhz, &Condition::throttle_reasons, &Condition::milliwatts,
                               &Condition::celsius, &Condition::other_processes>;

}  // namespace truelap
