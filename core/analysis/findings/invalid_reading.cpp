#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

const char* why_invalid(const Trace& trace, const Reading& reading, std::uint16_t result) {
  if (!reading.failed) return reading.stop <= reading.start ? "swapped" : "overtaken";
  if (result == cuda_result::not_ready) return "not-ready";
  if (reading.start == no_id) return "no-start";
  if (reading.stop == no_id) return "no-stop";
  const std::uint8_t flags = trace.calls[reading.start].flags | trace.calls[reading.stop].flags;
  if ((flags & call_flag::timing_disabled) != 0) return "untimed";
  return (flags & call_flag::captured) != 0 ? "captured" : "other";
}

}  // namespace

std::optional<Finding> find_invalid_reading(const Subject& subject) {
  if (subject.stopwatch.kind != StopwatchKind::event || !subject.signs.is_broken) return std::nullopt;
  std::optional<Finding> finding = subject.where(Severity::fault, [](const Reading& reading) {
    const bool is_invalid = (reading.failed && !reading.symptoms.fault) || reading.value < 0ns;
    return is_invalid ? std::optional(std::max(-reading.value, reading.own.extent.length())) : std::nullopt;
  });
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  finding->basis = Basis::measured;
  finding->evidence.call = reading.asked;
  const std::uint16_t result = subject.trace.calls[finding->evidence.call].result;
  finding->with("reason", why_invalid(subject.trace, reading, result));
  if (reading.failed && reading.elapsed != no_id) finding->with("result", result);
  if (reading.elapsed == no_id) finding->with("refused", true);
  return finding;
}

}  // namespace truelap::findings
