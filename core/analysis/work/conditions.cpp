#include "core/analysis/work/conditions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace truelap::work {
namespace {

struct ThrottleReason {
  std::uint32_t bit;
  const char* name;
};

// The reasons that hold a busy GPU below its clock, with NVML's values.
constexpr std::array<ThrottleReason, 5> throttle_names{{
    {0x04, "power cap"},
    {0x08, "hardware slowdown"},
    {0x20, "temperature"},
    {0x40, "hardware temperature limit"},
    {0x80, "power brake"},
}};

constexpr std::array mean_fields{&GpuState::sm_mhz, &GpuState::memory_mhz, &GpuState::watts,
                                 &GpuState::celsius, &GpuState::shared};

}  // namespace

GpuState mean_state(const std::vector<GpuState>& states) {
  GpuState mean;
  for (const auto field : mean_fields) {
    double sum = 0;
    std::size_t count = 0;
    for (const GpuState& state : states) {
      if (!(state.*field)) continue;
      sum += *(state.*field);
      ++count;
    }
    if (count > 0) mean.*field = sum / count;
  }
  for (const GpuState& state : states) {
    if (state.throttle_reasons) {
      mean.throttle_reasons = mean.throttle_reasons.value_or(0) | *state.throttle_reasons;
    }
  }
  return mean;
}

std::string describe_throttling(std::uint32_t reasons) {
  std::vector<const char*> names;
  for (const ThrottleReason& reason : throttle_names) {
    if (reasons & reason.bit) names.push_back(reason.name);
  }
  return fmt::to_string(fmt::join(names, ", "));
}

std::string describe(const GpuState& state) {
  std::vector<std::string> parts;
  if (state.sm_mhz) parts.push_back(fmt::format("SM {:.0f} MHz", *state.sm_mhz));
  if (state.memory_mhz) parts.push_back(fmt::format("memory {:.0f} MHz", *state.memory_mhz));
  if (state.watts) parts.push_back(fmt::format("{:.0f} W", *state.watts));
  if (state.celsius) parts.push_back(fmt::format("{:.0f} °C", *state.celsius));
  if (state.throttle_reasons.value_or(0) != 0) {
    parts.push_back("throttled by " + describe_throttling(*state.throttle_reasons));
  }
  if (state.shared)
    parts.emplace_back(*state.shared > 0 ? "shared with another process" : "no other process");
  return parts.empty() ? "unavailable" : fmt::to_string(fmt::join(parts, ", "));
}

ConditionIndex::ConditionIndex(const Trace& trace) : trace_(trace), devices_(trace.devices.size()) {
  for (std::uint32_t row = 0; row < trace.conditions.size(); ++row) {
    const Condition sample = trace.conditions[row];
    auto& points = devices_[sample.device];
    points.push_back(points.empty() ? Point{sample.time} : advanced(points.back(), sample.time));
    points.back().row = row;
    was_shared_ |= sample.other_processes > 0;
  }
}

ConditionIndex::Point ConditionIndex::advanced(Point point, Time to) const {
  const Condition sample = trace_.conditions[point.row];
  const auto length = static_cast<double>(ns(to - point.time));
  const std::array<double, means> values{1.0 * sample.sm_mhz, 1.0 * sample.memory_mhz,
                                         sample.milliwatts / 1000.0, 1.0 * sample.celsius,
                                         1.0 * std::min(sample.other_processes, 1)};
  for (std::size_t field = 0; field < means; ++field) {
    if (values[field] < 0) continue;
    point.known[field] += length;
    point.sum[field] += length * values[field];
  }
  if (sample.throttle_reasons >= 0) {
    point.known[means] += length;
    for (std::size_t i = 0; i < throttle_bits; ++i) {
      if (sample.throttle_reasons & throttle_names[i].bit) point.sum[means + i] += length;
    }
  }
  point.time = to;
  return point;
}

ConditionIndex::Point ConditionIndex::integrals_at(const std::vector<Point>& points, Time time) const {
  const auto after = std::upper_bound(points.begin(), points.end(), time,
                                      [](Time wanted, const Point& point) { return wanted < point.time; });
  if (after == points.begin()) return {};
  return after == points.end() ? points.back() : advanced(*(after - 1), time);
}

GpuState ConditionIndex::during(DeviceId device, Interval interval) const {
  if (device == no_id) return {};
  // Conditions change over milliseconds, and a difference of large integrals over less would be mostly
  // rounding.
  constexpr Duration shortest = 100us;
  interval.end = std::max(interval.end, interval.start + shortest);
  const Point from = integrals_at(devices_[device], interval.start);
  const Point to = integrals_at(devices_[device], interval.end);
  GpuState state;
  for (std::size_t field = 0; field < means; ++field) {
    const double known = to.known[field] - from.known[field];
    if (known > 0) state.*mean_fields[field] = (to.sum[field] - from.sum[field]) / known;
  }
  if (to.known[means] > from.known[means]) {
    state.throttle_reasons = 0;
    for (std::size_t i = 0; i < throttle_bits; ++i) {
      if (to.sum[means + i] > from.sum[means + i]) *state.throttle_reasons |= throttle_names[i].bit;
    }
  }
  return state;
}

GpuState ConditionIndex::during(OperationId operation) const {
  const Operation row = trace_.operations[operation];
  return during(trace_.streams[row.stream].device, row.interval());
}

}  // namespace truelap::work
