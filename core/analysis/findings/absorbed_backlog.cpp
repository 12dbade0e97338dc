#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_absorbed_backlog(const Subject& subject) {
  std::optional<Finding> finding = subject.where_spent({Term::backlog});
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  const work::Submissions& submitted = subject.spans.submissions(reading);
  ledgers::WindowCutter cutter(*subject.spans.index);
  cutter.choose(subject.ledgers.window_of(reading));
  Duration longest{-1};
  submitted.find(
      {0, cutter.own().first}, [&](Interval extent) { return extent.end >= reading.window.start; },
      [&](std::uint32_t position) {
        const Duration inside = submitted[position].interval().clipped(reading.window).length();
        if (inside <= longest) return;
        longest = inside;
        finding->evidence.operation = submitted.id(position);
      });
  const Operation earlier = subject.trace.operations[finding->evidence.operation];
  // All its own work is done and that is not, so it cannot have waited for it.
  if (reading.missed == 0ns && reading.own.busy > 0ns &&
      earlier.end > reading.window.end + subject.calibration().fixed_cost)
    finding->with("outlasts", true);
  return subject.with_line_of(earlier.call, *finding)
      .with("backlog", finding->size)
      .with("kernel", subject.name_of_operation(finding->evidence.operation));
}

}  // namespace truelap::findings
