#include <algorithm>

#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_kernel_fault(const Subject& subject) {
  if (!subject.signs.is_broken) return std::nullopt;
  std::optional<Finding> finding = subject.where(Severity::fault, [](const Reading& reading) {
    return reading.symptoms.fault ? std::optional(reading.value) : std::nullopt;
  });
  if (!finding) return finding;
  // Every later reading fails too; the first is where the kernel died.
  finding->evidence.reading = *std::ranges::find_if(
      subject.stopwatch.readings, [&](ReadingId id) { return subject.readings[id].symptoms.fault; });
  const CallId call =
      subject.calls().first(CallList::faults, subject.team(subject.reading(*finding)).threads, 0, no_id);
  finding->evidence.call = call;
  return finding->with("call", subject.api_name(call)).with("result", subject.trace.calls[call].result);
}

}  // namespace truelap::findings
