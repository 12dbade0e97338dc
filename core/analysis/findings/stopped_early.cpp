#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

/// Says why a wait inside the reading, if there was one, did not cover the missed operation.
void add_useless_wait(const Subject& subject, const Reading& reading, Finding& finding) {
  const Trace& trace = subject.trace;
  const Operation missed = trace.operations[finding.evidence.operation];
  const auto waits = subject.calls().between(CallList::waits, reading.thread, missed.call, reading.end_call);
  if (waits.empty()) return;
  const Call wait = trace.calls[waits.back()];
  if (wait.result != 0 || (wait.stream == no_id && wait.event == no_id)) return;
  finding.evidence.call = waits.back();
  finding.with("wait_call", subject.api_name(waits.back()));
  if (wait.event != no_id) {
    finding.with("waited_for_event", true);
    return;
  }
  const Stream& waited = trace.streams[wait.stream];
  const Stream& working = trace.streams[missed.stream];
  if (waited.device == working.device) {
    finding.with("waited_stream", waited.number).with("work_stream", working.number);
  } else {
    finding.with("waited_device", trace.devices[waited.device].ordinal)
        .with("work_device", trace.devices[working.device].ordinal);
  }
}

}  // namespace

std::optional<Finding> find_stopped_early(const Subject& subject) {
  if (subject.stopwatch.kind == StopwatchKind::event || !subject.signs.is_uncovered ||
      subject.stopwatch.is_interleaved)
    return std::nullopt;
  std::optional<Finding> finding = subject.where(Severity::fault, [&](const Reading& reading) {
    const bool is_early = reading.missed > subject.tolerance(reading) || verdicts::misses_most(reading);
    return is_early && reading.symptoms.unordered ? std::optional(reading.missed) : std::nullopt;
  });
  if (!finding) return subject.where_unawaited();
  finding->leads = !subject.stopwatch.makes_no_claim();

  const Reading reading = subject.reading(*finding);
  finding->evidence.interval = Interval{reading.window.end, reading.own.extent.end};
  finding->evidence.operation = subject.most_missed_operation(reading);
  if (reading.symptoms.staged) finding->with("staged", true);
  if (reading.symptoms.staged ||
      (!verdicts::misses_most(reading) && verdicts::leaves_side_work(subject.spans, reading)))
    finding->severity = Severity::note;
  finding->with("missed", reading.missed)
      .with("kernel", subject.name_of_operation(finding->evidence.operation));
  add_useless_wait(subject, reading, *finding);
  return finding;
}

}  // namespace truelap::findings
