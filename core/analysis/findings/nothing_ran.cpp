#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_nothing_ran(const Subject& subject) {
  if (!subject.signs.is_broken) return std::nullopt;
  const auto has_failed = [](const Reading& reading) {
    return reading.symptoms.failed_launch && !reading.symptoms.fault;
  };
  std::optional<Finding> finding = subject.where(Severity::fault, [&](const Reading& reading) {
    return has_failed(reading) || reading.symptoms.not_run ? std::optional(reading.value) : std::nullopt;
  });
  if (!finding) {
    finding = subject.where(Severity::cause, [](const Reading& reading) {
      return reading.is_hollow ? std::optional(reading.value) : std::nullopt;
    });
    if (!finding) return finding;
    finding->leads = true;
    return finding->with("reason", "no-kernel");
  }
  const Reading reading = subject.reading(*finding);
  finding->basis = Basis::measured;
  finding->evidence.call =
      subject.spans.first_call(has_failed(reading) ? CallList::failed_launches : CallList::not_run, reading);
  const Call call = subject.trace.calls[finding->evidence.call];
  if (has_failed(reading)) return finding->with("reason", "failed").with("result", call.result);
  const bool was_captured = (call.flags & call_flag::captured) != 0;
  // A span that captures a graph and goes on to launch it does run that work.
  const auto launches =
      subject.calls().between(CallList::launches, call.thread, finding->evidence.call, reading.end_call);
  const auto is_graph = [&subject](CallId id) {
    return subject.trace.kind_of_call(id) == ApiKind::graph_launch;
  };
  if (was_captured && !reading.symptoms.none_ran && std::ranges::any_of(launches, is_graph))
    return std::nullopt;
  // Beside work that did run, a capture or an empty graph is not why the verdict is what it is.
  if (!reading.symptoms.none_ran) finding->severity = Severity::note;
  return finding->with("reason", was_captured ? "captured" : "empty-graph");
}

}  // namespace truelap::findings
