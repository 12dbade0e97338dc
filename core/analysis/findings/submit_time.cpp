#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_submit_time(const Subject& subject) {
  if (!subject.stopwatch.times_submission) return std::nullopt;
  const Reading typical = subject.typical();
  Finding finding{
      .severity = Severity::cause,
      .basis = Basis::inferred,
      .size = typical.value,
      .readings = static_cast<std::uint32_t>(subject.stopwatch.readings.size()),
      .evidence = {.reading = subject.stopwatch.typical, .related = subject.stopwatch.work_timed_by}};
  return finding.with("work", typical.own.busy)
      .with("timed_by", subject.spans.stopwatches[subject.stopwatch.work_timed_by].place);
}

}  // namespace truelap::findings
