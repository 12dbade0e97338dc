#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_shared_gpu(const Subject& subject) {
  if (!subject.conditions.was_shared()) return std::nullopt;
  std::optional<Finding> finding = subject.where(Severity::note, [&](const Reading& reading) {
    const bool is_mostly_shared = subject.state_during(reading).shared >= 0.5;
    // How much of it the other process took is unknown, so the size is all that was exposed.
    return is_mostly_shared ? std::optional(reading.window.length()) : std::nullopt;
  });
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  finding->basis = Basis::measured;
  finding->evidence.interval = reading.window;
  return finding->with("share", subject.state_during(reading).shared.value_or(0));
}

}  // namespace truelap::findings
