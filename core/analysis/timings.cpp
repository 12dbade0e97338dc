#include "core/analysis/timings.h"

#include <algorithm>
#include <cmath>

#include "core/statistics/quantile.h"
#include "core/statistics/statistics.h"

namespace truelap::analysis {

Timing timing_of(StopwatchKind kind) {
  if (kind == StopwatchKind::host) return Timing::host;
  return kind == StopwatchKind::event ? Timing::event : Timing::range;
}

bool needs_log_axis(const std::vector<TimingSeries>& timings) {
  constexpr int wide_ratio = 30;  // The smallest would then lie within a few pixels of the axis.
  Duration lowest = Duration::max();
  Duration highest{};
  for (const TimingSeries& series : timings) {
    const auto [low, high] = std::ranges::minmax(series.values);
    lowest = std::min(lowest, low);
    highest = std::max(highest, high);
  }
  return lowest > 0ns && highest / wide_ratio > lowest;
}

std::vector<Duration> modes_of(std::vector<Duration> values) {
  constexpr std::size_t most_sampled = 2000;  // More would show modes of under a thousandth of the readings.
  constexpr double least_gap_ns = 1000;       // Clear of the steps of any timer worth a histogram.
  std::ranges::sort(values);
  // Differences can be negative, and clusters are sought among positive values.
  const Duration lift = std::max(0ns, 1ns - values.front());
  std::vector<double> sample;
  const std::size_t stride = values.size() / most_sampled + 1;
  for (std::size_t index = 0; index < values.size(); index += stride)
    sample.push_back(static_cast<double>(ns(values[index] + lift)));
  std::vector<Duration> modes;
  for (std::vector<std::uint32_t>& group : statistics::find_modes(sample, least_gap_ns))
    modes.push_back(values[statistics::quantile(group, 50) * stride]);
  return modes;
}

std::optional<Duration> own_busy(const Reading& reading) {
  if (reading.ledger_basis == Basis::unavailable) return {};
  return reading.own.busy;
}

std::vector<TimingSeries> timings_of(const Analysis& analysis, StopwatchId stopwatch, bool differences) {
  std::vector<TimingSeries> all{{Timing::kernel}, {Timing::event}, {Timing::host}, {Timing::range}};
  const std::vector<ReadingId>& readings = analysis.stopwatches[stopwatch].readings;
  for (std::uint32_t place = 0; place < readings.size(); ++place) {
    const auto add = [&](Timing timing, Duration value) {
      TimingSeries& series = all[static_cast<std::size_t>(timing)];
      series.places.push_back(place);
      series.values.push_back(value);
    };
    const std::optional<Duration> busy = own_busy(analysis.readings[readings[place]]);
    if (differences && !busy) continue;
    if (!differences && busy) add(Timing::kernel, *busy);
    for (const ReadingId id : {readings[place], partner_of(analysis, readings[place])}) {
      if (id == no_id || analysis.readings[id].failed) continue;
      const Reading& reading = analysis.readings[id];
      add(timing_of(analysis.stopwatches[reading.stopwatch].kind),
          reading.value - (differences ? busy.value_or(0ns) : 0ns));
    }
  }
  std::erase_if(all, [](const TimingSeries& series) { return series.values.empty(); });
  return all;
}

std::vector<ReadingId> readings_between(const Stopwatch& stopwatch, const std::vector<TimingSeries>& series,
                                        double low, double high) {
  std::vector<bool> chosen(stopwatch.readings.size());
  for (const TimingSeries& one : series) {
    for (std::size_t index = 0; index < one.values.size(); ++index) {
      const auto value = static_cast<double>(ns(one.values[index]));
      if (value >= low && value <= high) chosen[one.places[index]] = true;
    }
  }
  std::vector<ReadingId> readings;
  for (std::size_t place = 0; place < chosen.size(); ++place) {
    if (chosen[place]) readings.push_back(stopwatch.readings[place]);
  }
  return readings;
}

Bins::Bins(Duration lowest, Duration highest, int most, bool logarithmic) : logarithmic_(logarithmic) {
  const auto low = static_cast<double>(ns(lowest));
  const auto high = static_cast<double>(ns(highest));
  if (logarithmic) {
    origin_ = std::log(std::max(low, 1.0) - 0.5);
    step_ = (std::log(std::max(high, 1.0) + 0.5) - origin_) / most;
    size_ = most;
    return;
  }
  // GPU timers step by 32 ns. Bins of whole steps hold equally many possible values, so show no false comb.
  const double grain = high - low >= 64 ? 32 : 1;
  origin_ = low - 0.5;
  step_ = std::ceil((high - low + 1) / most / grain) * grain;
  size_ = static_cast<int>((high - origin_) / step_) + 1;
}

double Bins::edge(int index) const {
  const double place = origin_ + index * step_;
  return logarithmic_ ? std::exp(place) : place;
}

int Bins::index_of(double value) const {
  const double place = logarithmic_ ? std::log(std::max(value, 0.5)) : value;
  return static_cast<int>(std::clamp<double>((place - origin_) / step_, 0, size_ - 1));
}

std::vector<double> Bins::counts(const std::vector<Duration>& values) const {
  std::vector<double> result(size_);
  for (const Duration value : values) ++result[index_of(static_cast<double>(ns(value)))];
  return result;
}

}  // namespace truelap::analysis
