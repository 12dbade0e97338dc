#pragma once

// What the threads of one recorded process share. All of it is trivially destructible, because the target
// reads clocks and calls CUDA until its very last instruction.

#include <atomic>
#include <cstdint>
#include <ctime>

#include "core/records/spool_layout.h"

#define TRUELAP_EXPORT [[gnu::visibility("default")]]

namespace truelap::spool {

/// A site of an experiment's run.
struct Visit {
  std::uint64_t fingerprint = 0;  ///< Zero outside an experiment.
  std::uint8_t roles = 0;
};

struct Process {
  records::Control* control = nullptr;                ///< Null in a process that is not being recorded.
  int (*read_clock)(clockid_t, timespec*) = nullptr;  ///< The C library's own, whatever is preloaded.
  std::int64_t image = 0;
  std::atomic<std::uint32_t> run = 0;  ///< Counts the runs that it has joined.
  char folder[4096] = {};
  std::atomic<int> open_ranges = 0;

  /// Set by the CUDA recorder: saves what CUPTI holds. Safe in a signal handler.
  std::atomic<void (*)()> before_exit = nullptr;
  /// Set by the CUDA recorder: saves what CUPTI holds and lets go of it.
  std::atomic<void (*)()> release_cupti = nullptr;
  /// Set by the CUDA recorder in an experiment: intervenes, if the clock that is about to be read calls for
  /// it.
  std::atomic<Visit (*)()> before_clock_read = nullptr;
  std::atomic<bool> cupti_taken = false;
  std::atomic<bool> is_fresh_from_fork =
      false;  ///< And has not yet shown, by starting CUDA, that it can load libraries.
  std::atomic<bool> has_host_functions = false;  ///< One was put in a stream.

  /// The correlation of the latest recorded CUDA call that was no query.
  alignas(64) std::atomic<std::uint32_t> latest_call = 0;
  /// The same for one that submitted work.
  std::atomic<std::uint32_t> latest_submission = 0;
};

TRUELAP_EXPORT extern Process process;

inline std::int64_t nanoseconds(const timespec& time) {
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

inline std::int64_t now() {
  timespec time;
  process.read_clock(CLOCK_MONOTONIC_RAW, &time);
  return nanoseconds(time);
}

inline std::int64_t recording_ends() {
  return std::atomic_ref(process.control->until).load(std::memory_order_relaxed);
}

/// False outside --delay, --duration and --capture-range, and past the size limit.
inline bool recording() {
  const records::Control* control = process.control;
  if (!control) return false;
  if (control->range != records::CaptureRange::whole &&
      process.open_ranges.load(std::memory_order_relaxed) <= 0) {
    return false;
  }
  const std::int64_t until = recording_ends();
  if (control->from == 0 && until == records::never) return true;
  const std::int64_t time = now();
  return control->from <= time && time < until;
}

/// Records into the run in that folder from now on. Each thread starts a new log.
TRUELAP_EXPORT bool join_run(const char* folder);
/// Ends the run for all of its processes.
TRUELAP_EXPORT void end_run();

/// Capture ranges may nest and overlap; the process records while any is open. The first counts from when
/// `prepare` returns.
TRUELAP_EXPORT void open_range(void (*prepare)());
TRUELAP_EXPORT void close_range();

/// Starts a detached thread on which none of the program's signals land.
TRUELAP_EXPORT bool start_thread(void* (*run)(void*));

/// Counts `bytes` against the run's size limit.
void count_bytes(std::uint64_t bytes);

}  // namespace truelap::spool
