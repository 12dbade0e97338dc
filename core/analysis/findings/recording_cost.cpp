#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

/// What recording adds to a launch, for a capture that does not say.
constexpr Duration cost_of_a_launch = 2us;

/// Only a GPU that waits for its launches is held up by that.
Duration cost_of_launches(const Reading& reading) {
  const Duration launching = reading.ledger[Term::launch] - reading.ledger.queued_gaps;
  return std::min(reading.own.operations() * cost_of_a_launch, launching);
}

}  // namespace

std::optional<Finding> find_recording_cost(const Subject& subject) {
  const bool is_known = subject.spans.index->recording_cost().is_known();
  const auto where_it = [&subject](auto cost_of) -> std::optional<Finding> {
    const auto size_in = [&](const Reading& reading) {
      const Duration cost = cost_of(reading);
      return cost > subject.tolerance(reading) && reading.verdict != Verdict::wrong ? std::optional(cost)
                                                                                    : std::nullopt;
    };
    std::optional<Finding> finding =
        size_in(subject.typical()) ? subject.where(Severity::note, size_in) : std::nullopt;
    // A stalled reading can be the middle one, between two sizes.
    return finding && cause_parts * finding->readings >= subject.stopwatch.readings.size() ? finding
                                                                                           : std::nullopt;
  };
  if (std::optional<Finding> finding =
          where_it([](const Reading& reading) { return reading.ledger[Term::tracer]; })) {
    finding->evidence.interval = subject.longest_stretch(finding->evidence.reading, {Term::tracer});
    const Reading reading = subject.reading(*finding);
    if (is_known) finding->with("untraced", reading.value - reading.ledger[Term::tracer]);
    return finding->with("cost", finding->size);
  }
  if (is_known) return std::nullopt;
  std::optional<Finding> finding = where_it(cost_of_launches);
  if (!finding) return finding;
  finding->basis = Basis::inferred;
  return finding->with("cost", finding->size).with("launches", subject.reading(*finding).own.operations());
}

}  // namespace truelap::findings
