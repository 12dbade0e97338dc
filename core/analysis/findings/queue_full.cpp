#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_queue_full(const Subject& subject) {
  if (subject.stopwatch.kind == StopwatchKind::event || !subject.signs.is_uncovered) return std::nullopt;
  std::optional<Finding> finding = subject.where(Severity::fault, [&](const Reading& reading) {
    const bool stands_in_for_a_wait = reading.symptoms.queue_full && reading.symptoms.unordered;
    return stands_in_for_a_wait ? std::optional(subject.team(reading).queue_full.within(reading.window))
                                : std::nullopt;
  });
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  finding->evidence.interval =
      subject.team(reading).queue_full.touching(reading.window).front().clipped(reading.window);
  return finding->with("blocked", finding->size);
}

}  // namespace truelap::findings
