#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_profiler_active(const Subject& subject) {
  const std::optional<Time> since = spans::other_profiler_from(subject.trace);
  if (!since) return std::nullopt;
  // Asked for as a fault, so that one reading among many is enough.
  std::optional<Finding> finding = subject.where(Severity::fault, [&](const Reading& reading) {
    return reading.window.end > *since ? std::optional(reading.value) : std::nullopt;
  });
  if (!finding) return finding;
  const Reading first = subject.readings[subject.stopwatch.readings.front()];
  finding->with("reading", finding->size);
  return first.window.end <= *since && first.steady ? finding->with("before", first.value) : finding;
}

}  // namespace truelap::findings
