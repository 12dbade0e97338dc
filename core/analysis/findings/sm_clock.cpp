
#include "core/analysis/findings/subject.h"
#include "core/statistics/quantile.h"

namespace truelap::findings {
namespace {

// Boost moves the clock by less than this all the time.
constexpr double clock_tolerance = 0.03;
// The driver refreshes the clock about every 100 ms, so in less a ramp cannot be told from a stale sample.
constexpr Duration shortest_ramp = 500ms;

Duration lost_to_clock(const Reading& reading, double mhz, double top_mhz) {
  return std::chrono::duration_cast<Duration>(reading.own.busy * (1 - mhz / top_mhz));
}

/// Readings of the same work that are longer where the clock was lower.
std::optional<Finding> find_following(const Subject& subject) {
  const std::uint32_t operations = subject.typical().own.operations();
  const auto clock_of = [&](const Reading& reading) {
    const bool alike = reading.own.kernels > 0 && reading.own.operations() == operations;
    return alike ? subject.state_during(reading).sm_mhz : std::nullopt;
  };
  std::vector<std::pair<Duration, double>> fast;
  double top = 0;
  for (const ReadingId id : subject.stopwatch.readings) {
    const Reading reading = subject.readings[id];
    if (const auto mhz = clock_of(reading); mhz > 0) {
      fast.emplace_back(reading.own.busy, *mhz);
      top = std::max(top, *mhz);
    }
  }
  const double low_below = top * (1 - clock_tolerance);
  const auto first_slow =
      std::partition(fast.begin(), fast.end(), [=](auto& r) { return r.second >= low_below; });
  if (first_slow == fast.end()) return std::nullopt;
  const auto [slow_time, slow_mhz] = statistics::median_of(std::vector(first_slow, fast.end()));
  const auto [fast_time, fast_mhz] = statistics::median_of(std::vector(fast.begin(), first_slow));
  const double slowdown = static_cast<double>(ns(slow_time - fast_time)) / ns(std::max(fast_time, 1ns));
  const double expected = fast_mhz / slow_mhz - 1;
  if (slowdown < std::max(expected / 2, clock_tolerance / 2) || slowdown > 2 * expected) return std::nullopt;

  auto finding = subject.where(Severity::note, [&](const Reading& reading) -> std::optional<Duration> {
    const auto mhz = clock_of(reading);
    return mhz && *mhz < low_below ? std::optional(lost_to_clock(reading, *mhz, top)) : std::nullopt;
  });
  if (finding) {
    finding->with("slow", slow_time).with("mhz", slow_mhz).with("fast", fast_time).with("top_mhz", fast_mhz);
  }
  return finding;
}

/// The clock that the reading's work could have had: the card's top one if it was throttled, or the one at
/// the end of a ramp.
double clock_within_reach(const Subject& subject, const Reading& reading, const work::GpuState& state) {
  const DeviceId device = device_of(subject.trace, reading);
  if (state.throttle_reasons > 0U) return subject.trace.devices[device].nominal_clock_hz.value_or(0) / 1e6;
  if (reading.own.busy < shortest_ramp) return 0;
  return subject.conditions.during(device, {reading.window.end - 1ms, reading.window.end}).sm_mhz.value_or(0);
}

std::optional<Finding> find_held_down(const Subject& subject) {
  auto finding = subject.where(Severity::note, [&](const Reading& reading) -> std::optional<Duration> {
    const work::GpuState state = subject.state_during(reading);
    if (!state.sm_mhz || reading.own.kernels == 0) return std::nullopt;
    const double top = clock_within_reach(subject, reading, state);
    if (*state.sm_mhz >= top * (1 - clock_tolerance)) return std::nullopt;
    return lost_to_clock(reading, *state.sm_mhz, top);
  });
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  const work::GpuState state = subject.state_during(reading);
  return finding->with("mhz", state.sm_mhz.value_or(0))
      .with("top_mhz", clock_within_reach(subject, reading, state))
      .with("lost", finding->size);
}

}  // namespace

std::optional<Finding> find_sm_clock(const Subject& subject) {
  if (subject.trace.conditions.empty()) return std::nullopt;
  std::optional<Finding> finding = find_following(subject);
  if (!finding) finding = find_held_down(subject);
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  const std::uint32_t throttling = subject.state_during(reading).throttle_reasons.value_or(0);
  finding->basis = Basis::inferred;
  finding->evidence.interval = reading.window;
  if (throttling != 0) finding->with("throttle_reasons", throttling);
  return finding;
}

}  // namespace truelap::findings
