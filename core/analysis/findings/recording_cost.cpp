#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_recording_cost(const Subject& subject) {
  const auto size_in = [&](const Reading& reading) {
    const Duration cost = reading.ledger[Term::tracer];
    return cost > subject.tolerance(reading) && reading.verdict != Verdict::wrong ? std::optional(cost)
                                                                                  : std::nullopt;
  };
  if (!size_in(subject.typical())) return std::nullopt;
  std::optional<Finding> finding = subject.where(Severity::note, size_in);
  finding->evidence.interval = subject.longest_stretch(finding->evidence.reading, {Term::tracer});
  return finding->with("cost", finding->size);
}

}  // namespace truelap::findings
