#pragma once

// The small things of a trace, which its rows refer to by id.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <string_view>
#include "core/model/table.h"
#include "core/model/time.h"

namespace truelap {

using ProcessId = std::uint32_t;
using ThreadId = std::uint32_t;
using DeviceId = std::uint32_t;
using StreamId = std::uint32_t;
using NameId = std::uint32_t;
using WorkId = std::uint32_t;
using FrameId = std::uint32_t;
using SiteId = std::uint32_t;
using ApiId = std::uint16_t;
using ClockId = std::uint16_t;

// Enumerators are stored in captures by value: add new ones at the end.

struct Process {
  std::int64_t pid = 0;
  std::string name;
  std::string host;
  std::optional<int> rank;
  bool operator==(const Process&) const = default;
};

struct Thread {
  ProcessId process = 0;
  std::int64_t tid = 0;
  std::string name;
  bool operator==(const Thread&) const = default;
};

/// One physical GPU, shared by all the processes that use it.
struct Device {
  int ordinal = 0;
  std::string name;
  std::string uuid;
  std::optional<int> sm_count;
  std::optional<std::int64_t> nominal_clock_hz;
  std::optional<int> compute_capability;  ///< 90 for 9.0.
  std::optional<std::int64_t> l2_bytes;
  std::optional<std::int64_t> memory_bytes_per_second;  ///< The peak of its DRAM.
  std::optional<std::int64_t>
      link_bytes_per_second;  ///< The peak to or from the host, one way; 0 for PCIe of unknown speed.
  bool operator==(const Device&) const = default;
};

/// `per_thread` and `blocking` streams are ordered against their context's `legacy` stream.
enum class StreamKind : std::uint8_t { unknown, legacy, per_thread, blocking, non_blocking };

struct Stream {
  ProcessId process = 0;
  DeviceId device = 0;
  std::uint32_t context = 0;  ///< Tells the contexts of one process apart.
  std::uint64_t number = 0;   ///< The driver's number for it, as other profilers show it.
  StreamKind kind = StreamKind::unknown;
  bool operator==(const Stream&) const = default;
};

enum class WorkKind : std::uint8_t { kernel, copy, memset, graph };

/// A graph launch counts as kernel time: the capture does not see inside it.
constexpr bool is_kernel_time(WorkKind kind) {
  return kind == WorkKind::kernel || kind == WorkKind::graph;
}

/// The host's side of a copy.
enum class HostMemory : std::uint8_t { unknown, pageable, pinned };

/// What an operation did. All launches of one kernel with one shape share a Work.
struct Work {
  WorkKind kind = WorkKind::kernel;
  NameId name = 0;  ///< A kernel's name as observed (often mangled), or "Copy HtoD", "Memset", "Graph 3".
  std::array<std::uint32_t, 3> grid{};  ///< Zeros if unknown.
  std::array<std::uint32_t, 3> block{};
  std::uint32_t registers = 0;
  std::uint64_t bytes = 0;  ///< Moved by a copy or memset; shared memory per block for a kernel.
  HostMemory memory = HostMemory::unknown;
  std::uint32_t graph_kernels = 0;  ///< Zero if unknown.
  bool is_debug_build = false;      ///< A kernel that is known to have been built with -G.
  auto operator<=>(const Work&) const = default;
};

enum class ApiKind : std::uint8_t {
  other,
  launch,
  graph_launch,
  copy,
  memset,
  event_record,
  event_elapsed,
  event_wait,  ///< cuEventSynchronize
  event_query,
  stream_wait,  ///< cuStreamSynchronize
  stream_query,
  device_wait,        ///< cuCtxSynchronize
  stream_wait_event,  ///< cuStreamWaitEvent
  allocate,           ///< Device or pinned memory.
  free,
  context_setup,  ///< Driver start-up, and creating or destroying a context.
  module_load,    ///< Loading or linking code, JIT included.
  stream_hold,    ///< Holds a stream with something that is no operation: a host function, a wait on a value.
};

/// True for the CUresult values that stay until the process ends: a contained fault; illegal address;
/// time-out; assert; stack, instruction, alignment, address space, PC and launch failure; leaked tensor
/// memory; a client that MPS ended; an external device's error.
constexpr bool is_kernel_fault(std::uint16_t result) {
  return result == 226 || result == 700 || result == 702 || result == 710 ||
         (result >= 714 && result <= 719) || result == 721 || result == 810 || result == 911;
}

constexpr bool submits(ApiKind kind) {
  return kind == ApiKind::launch || kind == ApiKind::graph_launch || kind == ApiKind::copy ||
         kind == ApiKind::memset;
}
constexpr bool waits(ApiKind kind) {
  return kind == ApiKind::event_wait || kind == ApiKind::stream_wait || kind == ApiKind::device_wait;
}
constexpr bool queries(ApiKind kind) {
  return kind == ApiKind::event_query || kind == ApiKind::stream_query;
}

struct Api {
  std::string name;
  ApiKind kind = ApiKind::other;
  auto operator<=>(const Api&) const = default;
};

/// Means over the calls of one function in one process in which the recorder timed itself, stalls left out.
struct CallCost {
  static constexpr Duration most = std::chrono::seconds(1);

  ApiId api = 0;
  std::uint32_t calls = 0;
  Duration before{};  ///< Its work before each, which is mostly the stack.
  Duration after{};   ///< Its work after each, which is the same in any program.
  bool operator==(const CallCost&) const = default;
};

enum class ClockKind : std::uint8_t { monotonic, settable, process_cpu, thread_cpu };

struct HostClock {
  std::string function;  ///< "clock_gettime", "gettimeofday", "clock", "time", "timespec_get", "getrusage"
  std::string name;      ///< "CLOCK_MONOTONIC" and so on; empty where the function has one clock.
  ClockKind kind = ClockKind::monotonic;
  Duration step{1};  ///< The larger of the returned value's unit and the resolution that the system states.
  auto operator<=>(const HostClock&) const = default;
};

enum class FrameKind : std::uint8_t { native, python };

/// One level of a call stack. An inlined call is a frame of its own, with its host's module and offset.
struct Frame {
  FrameKind kind = FrameKind::native;
  std::string function;  ///< Demangled; empty if the module has no symbol for it.
  std::string file;      ///< Empty without debug information.
  std::uint32_t line = 0;
  std::string module;        ///< Path of the executable or library; empty for Python.
  std::uint64_t offset = 0;  ///< From the function's start (the module's, with no symbol); Python: bytecode.
  auto operator<=>(const Frame&) const = default;
};

/// The function of the outermost frame of a signal handler's stack.
constexpr std::string_view signal_handler = "<signal>";

/// A call stack, innermost frame first.
struct Site {
  std::vector<FrameId> frames;
  auto operator<=>(const Site&) const = default;
};

/// What tells a site from the others in every run of one build, and what an experiment did there.
struct Fingerprint {
  static constexpr std::uint8_t starts = 1, stops = 2;

  SiteId site = 0;
  std::uint64_t value = 0;
  std::uint8_t roles = 0;

  bool operator==(const Fingerprint&) const = default;
};

/// A line of the program's own that a report may cite, without its indentation.
struct SourceLine {
  std::string path;
  std::uint32_t number = 0;
  std::string text;
  bool operator==(const SourceLine&) const = default;
};

/// Identifies a source file as it was when recorded.
struct SourceFile {
  std::string path;
  std::uint64_t size = 0;
  std::uint32_t crc32 = 0;
  bool operator==(const SourceFile&) const = default;
};

}  // namespace truelap
