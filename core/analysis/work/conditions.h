#pragma once

// The state of a GPU over a stretch of time, from the run's samples. A sample holds until the next one.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/trace.h"

namespace truelap::work {

/// A field is absent where NVML was, or where it denied that field.
struct GpuState {
  std::optional<double> sm_mhz;  ///< This and the next three are means over time.
  std::optional<double> memory_mhz;
  std::optional<double> watts;
  std::optional<double> celsius;
  std::optional<double> shared;  ///< The fraction of the time with another process on the GPU.
  std::optional<std::uint32_t> throttle_reasons;  ///< All that occurred, less "idle" and "clocks set".
};

/// The mean of each field over the states that have it.
GpuState mean_state(const std::vector<GpuState>& states);

/// "power cap, temperature" for NVML's bit mask.
std::string describe_throttling(std::uint32_t reasons);

/// "SM 1980 MHz, memory 2619 MHz, 121 W, 34 °C, no other process", or "unavailable".
std::string describe(const GpuState& state);

/// Building it is linear in the samples. The trace must outlive it.
class ConditionIndex {
 public:
  explicit ConditionIndex(const Trace& trace);

  /// O(log samples). Nothing is known of no_id.
  GpuState during(DeviceId device, Interval interval) const;
  GpuState during(OperationId operation) const;

  /// Whether any sample saw another process.
  bool was_shared() const { return was_shared_; }

 private:
  static constexpr std::size_t means = 5;
  static constexpr std::size_t throttle_bits = 5;
  /// Integrals from the first sample to this one, of each field and of the time for which it was known.
  struct Point {
    Time time;
    std::uint32_t row = 0;
    std::array<double, means + 1> known{};
    std::array<double, means + throttle_bits> sum{};
  };

  Point advanced(Point point, Time to) const;
  Point integrals_at(const std::vector<Point>& points, Time time) const;

  const Trace& trace_;
  std::vector<std::vector<Point>> devices_;
  bool was_shared_ = false;
};

}  // namespace truelap::work
