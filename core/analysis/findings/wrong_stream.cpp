#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_wrong_stream(const Subject& subject) {
  if (subject.stopwatch.kind != StopwatchKind::event || !subject.signs.is_uncovered) return std::nullopt;
  const auto misses_work = [&](const Reading& reading) {
    return reading.missed > subject.tolerance(reading) || verdicts::misses_most(reading);
  };
  std::optional<Finding> finding = subject.where(Severity::fault, [&](const Reading& reading) {
    return misses_work(reading) && reading.start != reading.stop ? std::optional(reading.missed)
                                                                 : std::nullopt;
  });
  if (!finding) finding = subject.where_unawaited();
  if (!finding) return finding;

  const Trace& trace = subject.trace;
  const Reading reading = subject.reading(*finding);
  finding->evidence.call = reading.stop;
  if (finding->fact("by_luck") != nullptr) return finding;
  finding->leads = true;

  finding->evidence.operation = subject.most_missed_operation(reading);
  const Operation missed = trace.operations[finding->evidence.operation];
  finding->evidence.interval = missed.interval();
  const bool ran_early = missed.end <= reading.window.end;
  const bool is_side_work =
      !verdicts::misses_most(reading) && verdicts::leaves_side_work(subject.spans, reading);
  if (is_side_work) finding->severity = Severity::note;
  if (const StreamId stream = trace.calls[ran_early ? reading.start : reading.stop].stream; stream != no_id)
    finding->with("event_stream", trace.streams[stream]);
  return finding->with("event", ran_early ? "start" : "stop")
      .with("work_stream", trace.streams[missed.stream])
      .with("kernel", subject.name_of_operation(finding->evidence.operation))
      .with("missed", reading.missed)
      .with("is_side_work", is_side_work);
}

}  // namespace truelap::findings
