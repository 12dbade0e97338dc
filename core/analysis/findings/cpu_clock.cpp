#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_cpu_clock(const Subject& subject) {
  if (subject.stopwatch.kind != StopwatchKind::host) return std::nullopt;
  const ClockKind kind = subject.trace.clocks[subject.stopwatch.clock].kind;
  if (kind != ClockKind::process_cpu && kind != ClockKind::thread_cpu) return std::nullopt;
  std::optional<Finding> finding = subject.where(Severity::fault, [](const Reading& reading) {
    return std::optional(std::chrono::abs(reading.ledger[Term::clock]));
  });
  const Reading reading = subject.reading(*finding);
  finding->basis = Basis::measured;
  finding->evidence.interval = reading.window;
  const bool agrees = finding->size <= subject.tolerance(reading);
  if (agrees) finding->severity = Severity::note;
  const char* reason = agrees                              ? "agrees"
                       : finding->size <= subject.step     ? "steps"
                       : reading.ledger[Term::clock] < 0ns ? "sleeps"
                                                           : "threads";
  return finding->with("reason", reason)
      .with("reading", reading.value)
      .with("elapsed", reading.window.length());
}

}  // namespace truelap::findings
