#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_clock_stepped(const Subject& subject) {
  if (subject.stopwatch.kind != StopwatchKind::host ||
      subject.trace.clocks[subject.stopwatch.clock].kind != ClockKind::settable)
    return std::nullopt;
  std::optional<Finding> finding = subject.where(Severity::fault, [&](const Reading& reading) {
    return verdicts::was_stepped(subject.spans, reading)
               ? std::optional(std::chrono::abs(reading.ledger[Term::clock]))
               : std::nullopt;
  });
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  finding->evidence.interval = reading.window;
  return finding->with("direction", reading.ledger[Term::clock] < 0ns ? "back" : "forward")
      .with("jump", finding->size)
      .with("reading", reading.value)
      .with("elapsed", reading.window.length());
}

}  // namespace truelap::findings
