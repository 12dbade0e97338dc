#pragma once

// The records of a thread's log. Some are followed by a tail of text or addresses. An `id` is defined once
// and means something only to later records of the same log; 0 refers to nothing.

#include <cstdint>
#include <type_traits>

namespace truelap::records {

enum class Type : std::uint16_t {
  module = 1,
  stack,
  python_frame,
  clock_read,
  api,
  device,
  stream,
  call,
  elapsed,
  created,
  work,
  operation,
  overhead,
  stamp,
  range,
  note,
  graph_event,
  subtraction,
  task,
  code,
  level,
  sample,
  card,
  memory,
  graph_kernels,
  fingerprint,
  cost,
  migration,
  prefetch,
};

struct Tag {
  Type type;
  std::uint16_t tail = 0;  ///< In bytes. The next record starts at the next multiple of 8.
};

/// Longer tails are cut.
constexpr std::uint32_t longest_tail = 32 * 1024;

constexpr std::uint32_t padded(std::uint32_t bytes) {
  return (bytes + 7) & ~7U;
}

/// Tail: the file's path.
struct Module {
  Tag tag{Type::module};
  std::uint32_t modified = 0;  ///< With `size`, shows that the file was rebuilt since.
  std::uint64_t size = 0;
  std::uint64_t bias = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

/// The last address of a stack whose outermost function the kernel called, for a signal.
constexpr std::uint64_t signal_frame = 1;

/// Defines a site. Tail: return addresses, innermost first.
struct Stack {
  Tag tag{Type::stack};
  std::uint32_t id = 0;
  char python_timer[24] = {};  ///< The function of Python's `time` module on this stack, if there is one.
};

/// Defines site `id` as the stack `native` with Python frames, one record each, innermost first.
/// Tail: the function, a zero byte, the file.
struct PythonFrame {
  Tag tag{Type::python_frame};
  std::uint32_t id = 0;
  std::uint32_t native = 0;
  std::uint32_t line = 0;
  std::uint64_t offset = 0;
};

enum class ClockFunction : std::uint16_t {
  clock_gettime,
  gettimeofday,
  clock,
  time,
  timespec_get,
  getrusage
};

struct ClockRead {
  Tag tag{Type::clock_read};
  ClockFunction function{};
  std::uint16_t clock = 0;  ///< The clockid_t behind the function.
  std::int64_t time = 0;
  std::int64_t value = 0;
  std::uint32_t site = 0;
  std::uint32_t skipped = 0;
};

enum class Operands : std::uint32_t {
  seconds,  ///< The bits of a double.
  nanoseconds,
  time_of_day,  ///< Whole microseconds, in nanoseconds past the last `time_zone_step`.
};

/// Time zones differ by quarters of an hour, so this much of a local time is the clock's own.
constexpr std::int64_t time_zone_step = 900'000'000'000;

/// Python subtracted two numbers that may be clock values.
struct Subtraction {
  Tag tag{Type::subtraction};
  Operands operands{};
  std::int64_t time = 0;
  std::int64_t stop = 0;
  std::int64_t start = 0;
  std::uint32_t site = 0;
  std::uint32_t only_compared = 0;  ///< All differences at its site serve to check a deadline.
};

/// The calls and clock reads that follow are this coroutine task's, or no task's if it is 0.
struct Task {
  Tag tag{Type::task};
  std::uint32_t unused = 0;
  std::uint64_t task = 0;
};

/// A Python function that was sampled. Tail: its name, a zero byte, the file.
struct Code {
  Tag tag{Type::code};
  std::uint32_t id = 0;
};

/// Defines a sampled stack as `outer`, which may be 0, with one more frame inside it.
struct Level {
  Tag tag{Type::level};
  std::uint32_t id = 0;
  std::uint32_t outer = 0;
  std::uint32_t code = 0;
  std::uint64_t line = 0;
};

/// What another thread of the process was doing. With no `tid` it is the log's own thread, and `level` is a
/// site.
struct Sample {
  Tag tag{Type::sample};
  std::uint32_t level = 0;
  std::int64_t time = 0;
  std::int64_t cpu = 0;  ///< The CPU time that it has used since its last sample.
  std::int32_t tid = 0;
  std::uint32_t collecting = 0;
};

/// The model's ApiKind, which the recorder may not include.
enum class CallKind : std::uint32_t {
  other,
  launch,
  graph_launch,
  copy,
  memset,
  event_record,
  event_elapsed,
  event_wait,
  event_query,
  stream_wait,
  stream_query,
  device_wait,
  stream_wait_event,
  allocate,
  free,
  context_setup,
  module_load,
  stream_hold,
};

/// Tail: the function's name.
struct Api {
  Tag tag{Type::api};
  std::uint32_t id = 0;
  CallKind kind{};
  std::uint32_t unused = 0;
};

/// Tail: the GPU's name.
struct Device {
  Tag tag{Type::device};
  std::uint32_t device = 0;  ///< CUPTI's number for it, as in Stream and Operation.
  std::int32_t ordinal = 0;
  std::int32_t sm_count = 0;
  std::int64_t clock_khz = 0;
  std::uint8_t uuid[16] = {};
};

/// Follows its Device. Zero is unknown.
struct Card {
  Tag tag{Type::card};
  std::uint32_t device = 0;
  std::int32_t memory_khz = 0;
  std::int32_t bus_bits = 0;
  std::int32_t l2_bytes = 0;
  std::int16_t compute_capability = 0;
  std::int16_t is_on_pcie = 0;  ///< And not on a coherent link, or in the host's own memory.
};

/// The model's MemoryKind, and the end of any.
enum class MemoryKind : std::uint32_t { device, managed, pinned, unsized, freed };

struct Memory {
  Tag tag{Type::memory};
  MemoryKind kind{};
  std::int64_t time = 0;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

/// In an experiment: what names a site in every run.
struct Fingerprint {
  Tag tag{Type::fingerprint};
  std::uint32_t site = 0;
  std::uint64_t value = 0;
  std::uint64_t roles = 0;
};

enum class StreamKind : std::uint32_t { unknown, legacy, per_thread, blocking, non_blocking };

struct Stream {
  Tag tag{Type::stream};
  std::uint32_t id = 0;
  std::uint32_t device = 0;
  std::uint32_t context = 0;
  std::uint32_t number = 0;
  StreamKind kind{};
};

struct Call {
  Tag tag{Type::call};
  std::uint16_t result = 0;
  std::uint16_t captured = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::uint64_t handle = 0;  ///< The event, or the graph that was launched.
  std::uint32_t api = 0;
  std::uint32_t correlation = 0;
  std::uint32_t stream = 0;
  std::uint32_t site = 0;
};

/// Follows its Call.
struct Elapsed {
  Tag tag{Type::elapsed};
  std::uint32_t bits = 0;
  std::uint64_t start = 0;
  std::uint64_t stop = 0;
};

/// Follows some Calls. In nanoseconds.
struct Cost {
  Tag tag{Type::cost};
  std::uint32_t api = 0;
  std::int64_t time = 0;
  std::uint32_t before = 0;  ///< The recorder's work before the call's start.
  std::uint32_t after = 0;
};

/// Follows its Call.
struct Prefetch {
  Tag tag{Type::prefetch};
  std::uint32_t to_host = 0;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

/// The model's.
enum class MigrationCause : std::uint8_t { fault, prefetch, eviction };

/// Neighbouring pages of unified memory moved.
struct Migration {
  Tag tag{Type::migration};
  MigrationCause cause{};
  std::uint8_t to_host = 0;
  std::uint16_t device = 0;  ///< That they went to, or else left.
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

enum class Object : std::uint32_t { event, untimed_event, graph, empty_graph };

/// From `time` on, the handle names a new object.
struct Created {
  Tag tag{Type::created};
  Object object{};
  std::int64_t time = 0;
  std::uint64_t handle = 0;
};

/// Follows the Created of a graph that records this event.
struct GraphEvent {
  Tag tag{Type::graph_event};
  std::uint32_t unused = 0;
  std::uint64_t graph = 0;
  std::uint64_t event = 0;
};

/// Follows the Created of a graph.
struct GraphKernels {
  Tag tag{Type::graph_kernels};
  std::uint32_t count = 0;
  std::uint64_t graph = 0;
};

enum class WorkKind : std::uint32_t { kernel, copy, memset, graph };

/// Set in a copy's `detail`, above its direction, by the kind of host memory.
constexpr std::uint32_t pageable_copy = 0x100, pinned_copy = 0x200;

/// Tail: a kernel's name.
struct Work {
  Tag tag{Type::work};
  std::uint32_t id = 0;
  WorkKind kind{};
  std::uint32_t detail = 0;  ///< A kernel's registers, a copy's direction, a graph's number.
  std::uint32_t grid[3] = {};
  std::uint32_t block[3] = {};
  std::uint64_t bytes = 0;
};

struct Operation {
  Tag tag{Type::operation};
  std::uint32_t work = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::uint32_t correlation = 0;
  std::uint32_t context = 0;
  std::uint32_t stream = 0;
  std::uint16_t device = 0;
  /// Copied from a buffer that CUPTI still held. It counts only if the process died before the real one came.
  std::uint16_t provisional = 0;
};

enum class OverheadKind : std::uint32_t { tracer, setup, queue_full };

struct Overhead {
  Tag tag{Type::overhead};
  OverheadKind kind{};
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t tid = 0;
};

struct Stamp {
  Tag tag{Type::stamp};
  std::uint32_t correlation = 0;
  std::int64_t time = 0;
  std::uint64_t event = 0;  ///< CUPTI's number for it.
};

enum class RangeAction : std::uint32_t { push, pop, start, end, mark, name_thread };

/// An NVTX call. Tail: the message.
struct Range {
  Tag tag{Type::range};
  RangeAction action{};
  std::int64_t time = 0;
  std::uint64_t key = 0;  ///< The domain of a push or pop, the range of a start or end, the thread named.
};

enum class Topic : std::uint32_t {
  attached,  ///< The process started CUDA. Value: its rank, or -1.
  finished,  ///< CUPTI has handed over all that it had. Value: 1 if work was still running.
  dropped,   ///< Value: how many records CUPTI dropped.
  resumed,   ///< A capture range began.
  paused,
  cupti_missing,       ///< Tail: why it did not load.
  cupti_failed,        ///< Tail: the call and its error.
  cupti_taken,         ///< The program uses CUPTI itself. Tail: the function that it called.
  unknown_python,      ///< Tail: its version.
  sampling_refused,    ///< Value: errno, or 0 if the program has the signal.
  cupti_version,       ///< Value: what cuptiGetVersion gave.
  feature_missing,     ///< Tail: what, and why.
  cupti_stopped,       ///< It met a fatal error. Tail: its message.
  launch_blocking,     ///< CUDA_LAUNCH_BLOCKING was set as CUDA started. Tail: its value.
  experiment_trouble,  ///< Value: a Trouble. Tail: what failed, if anything.
  cupti_outdated,      ///< It is of CUDA 12, and the program may be of CUDA 13.
  migrations_traced,
  whole_graphs,  ///< Graphs are traced as one operation each, so kernels are traced through pauses.
  has_xla,       ///< Which is why they are not.
};

enum class Trouble : std::uint8_t { failed, wait_timed_out, hold_timed_out, waited_while_held, capturing };

struct Note {
  Tag tag{Type::note};
  Topic topic{};
  std::int64_t time = 0;
  std::int64_t value = 0;
};

template <class Record, std::size_t Size>
constexpr bool is_packed = sizeof(Record) == Size&& std::has_unique_object_representations_v<Record>;

static_assert(is_packed<Module, 40> && is_packed<Stack, 32> && is_packed<PythonFrame, 24> &&
              is_packed<ClockRead, 32> && is_packed<Api, 16> && is_packed<Device, 40> &&
              is_packed<Stream, 24> && is_packed<Call, 48> && is_packed<Elapsed, 24> &&
              is_packed<Created, 24> && is_packed<Work, 48> && is_packed<Operation, 40> &&
              is_packed<Overhead, 32> && is_packed<Stamp, 24> && is_packed<Range, 24> &&
              is_packed<Note, 24> && is_packed<GraphEvent, 24> && is_packed<Subtraction, 40> &&
              is_packed<Task, 16> && is_packed<Code, 8> && is_packed<Level, 24> && is_packed<Sample, 32> &&
              is_packed<Card, 24> && is_packed<Memory, 32> && is_packed<Fingerprint, 24> &&
              is_packed<GraphKernels, 16> && is_packed<Cost, 24> && is_packed<Prefetch, 24> &&
              is_packed<Migration, 40>);

}  // namespace truelap::records
