#include <cmath>

#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_float_precision(const Subject& subject) {
  constexpr Duration documented_step = 500ns;
  constexpr Duration least_affected = 1s;  // Below it a float's step is under a tenth of a microsecond.
  if (subject.stopwatch.kind != StopwatchKind::event || subject.signs.longest < least_affected)
    return std::nullopt;
  std::optional<Finding> finding =
      subject.where(Severity::note, [&](const Reading& reading) -> std::optional<Duration> {
        if (reading.elapsed == no_id || reading.failed || reading.value < least_affected) return std::nullopt;
        const float value = subject.trace.elapsed_times[reading.elapsed].milliseconds();
        const Duration step{std::llround((std::nextafter(value, 2 * value) - value) * 1e6)};
        return step > std::max(subject.step, documented_step) ? std::optional(step) : std::nullopt;
      });
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  finding->basis = Basis::measured;
  finding->evidence.interval = reading.window;
  finding->with("reading", reading.value).with("step", finding->size);
  if (reading.own.operations() > 0 && reading.has_ledger())
    finding->with("extent", reading.own.extent.length());
  return finding;
}

}  // namespace truelap::findings
