#pragma once

// Whether CUPTI still owes the record of some submitted work. CUPTI does not say, and asking the driver would
// add calls that the program never made. Threads may lose each other's updates: that can only shorten the
// wait at exit, and whatever is then missing is reported.

#include <atomic>
#include <cstdint>

#include "capture/spool/process.h"

namespace truelap::inject {

class Outstanding {
 public:
  void submitted(std::uint32_t correlation, bool is_kernel) {
    spool::process.latest_submission.store(correlation, relaxed);
    waited_.store(false, relaxed);
    if (is_kernel) launched_.store(launched_.load(relaxed) + 1, relaxed);
  }

  /// For a new run.
  void forget() {
    launched_ = kernels_reported_ = 0;
    waited_ = true;
  }

  void waited() { waited_.store(true, relaxed); }

  void reported(std::uint32_t correlation, bool is_kernel) {
    if (is_later(correlation, latest_reported_)) latest_reported_.store(correlation, relaxed);
    // One that was launched since the recording paused has not been counted.
    if (is_kernel && (!is_later(correlation, spool::process.latest_submission) || spool::recording()))
      kernels_reported_.fetch_add(1, relaxed);
  }

  /// Only kernels can be counted: a copy or graph may have nothing to run.
  bool any() const {
    return launched_ > kernels_reported_ ||
           (!waited_ && is_later(spool::process.latest_submission, latest_reported_));
  }

 private:
  static constexpr auto relaxed = std::memory_order_relaxed;
  static bool is_later(std::uint32_t a, std::uint32_t b) { return static_cast<std::int32_t>(a - b) > 0; }

  alignas(64) std::atomic<std::uint64_t> launched_ = 0;
  std::atomic<bool> waited_ = true;
  alignas(64) std::atomic<std::uint64_t> kernels_reported_ = 0;
  std::atomic<std::uint32_t> latest_reported_ = 0;
};

inline constinit Outstanding outstanding;

}  // namespace truelap::inject
