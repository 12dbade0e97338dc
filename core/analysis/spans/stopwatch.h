// Stopwatches and their readings, before anything is known of their worth. docs/timers.md has the words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/work/teams.h"

namespace truelap::spans {

using ReadingId = std::uint32_t;
using StopwatchId = std::uint32_t;

enum class Basis : std::uint8_t { measured, inferred, unavailable };
/// `range` is an NVTX range or annotation in another profiler's trace.
enum class StopwatchKind : std::uint8_t { event, host, range };
/// How sure it is that the program subtracts this pair of clock reads.
enum class Confidence : std::uint8_t { low, medium, high };

/// How it is known that the program subtracts two reads or events. `manual`: the user said so.
enum class Pairing : std::uint8_t { inferred, printed, observed, manual };

enum class Owner : std::uint8_t { user, library };

std::string_view name_of(Pairing pairing);
std::string_view name_of(Owner owner);
std::string_view name_of(Basis basis);
std::string_view name_of(StopwatchKind kind);
std::string_view name_of(Confidence confidence);

/// The driver's thread may take this long to wake and call a host function.
constexpr Duration host_function_latency = 500us;

/// One duration that the program obtained.
struct Reading {
  Duration value{};  ///< Zero if the reading failed.
  Interval window;
  /// Where the window's start can lie; the end moves with it. A single instant if it was measured.
  Interval start_bounds;

  StopwatchId stopwatch = 0;
  ThreadId thread = 0;
  /// Event: the two record calls (no_id if never recorded). Host: the two clock reads. Range: the range.
  std::uint32_t start = no_id;
  std::uint32_t stop = no_id;
  std::uint32_t elapsed = no_id;  ///< The row of `Trace::elapsed_times`, for a recorded event reading.
  CallId asked = no_id;           ///< The call that gave an event reading, or showed that it was not ready.
  /// Its own work is what `team` submitted by the calls in [first_call, end_call).
  CallId first_call = 0;
  CallId end_call = 0;
  work::TeamId team = no_id;

  Basis window_basis = Basis::measured;
  bool failed = false;  ///< cudaEventElapsedTime returned an error, or a framework refused to call it.
  bool stops_in_host_function = false;
};

/// A place in the program.
struct Location {
  SiteId site = no_id;  ///< The whole stack, if the trace has it.
  std::string file;     ///< Empty without debug information.
  std::uint32_t line = 0;
  std::string function;
  std::uint64_t offset = 0;

  /// "bench.cu:41", or "main+0x4c" without a line.
  std::string text() const;
};

/// All readings of one kind with the same start and stop sites.
struct Stopwatch {
  /// Such as "event:bench.cu:main:1". It has no line numbers, so it survives edits and matches across runs.
  std::string id;
  StopwatchKind kind = StopwatchKind::event;
  /// The first user frames that tell it from every other stopwatch.
  Location start;
  Location stop;
  /// The lines round the timed code. They differ from those above in a timing function with several callers.
  Location timed_start;
  Location timed_stop;
  std::string place;  ///< "bench.cu:41-45"
  std::string timer;  ///< "CUDA events", "time.time()", "steady_clock"
  std::string label;  ///< The NVTX range round it, its kernel if it has no line, and the process's rank.
  ClockId clock = 0;  ///< For a host stopwatch.
  SiteId asked_at = no_id;  ///< Where the program subtracts, or asks for the events' time, if that is known.
  Pairing pairing = Pairing::observed;
  Confidence confidence = Confidence::high;
  Owner owner = Owner::user;
  bool whole_program = false;
  /// Its readings overlap, and nothing says which work belongs to which: requests in flight together.
  bool is_interleaved = false;
  std::vector<ThreadId> helpers;    ///< Other threads whose work counts as its own.
  std::vector<ReadingId> readings;  ///< Never empty; in order of start.

  /// It was recorded, in a program without debug information.
  bool lacks_lines() const { return start.site != no_id && start.line == 0; }
};

}  // namespace truelap::spans
