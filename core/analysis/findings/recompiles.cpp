#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_recompiles(const Subject& subject) {
  // Fewer could all be first calls, of different shapes.
  constexpr std::size_t fewest_readings = 4;
  constexpr double nearly_all = 0.9;
  const std::vector<ReadingId>& all = subject.stopwatch.readings;
  if (all.size() < fewest_readings || subject.signs.largest[Term::setup] == 0ns) return std::nullopt;
  std::optional<Finding> finding = subject.where(Severity::cause, [&](const Reading& reading) {
    const Duration setup = reading.ledger[Term::setup];
    const CallId call = subject.spans.first_call(CallList::setup, reading);
    const bool loads = call != no_id && subject.trace.kind_of_call(call) == ApiKind::module_load;
    return loads && cause_parts * setup >= reading.value ? std::optional(setup) : std::nullopt;
  });
  if (!finding || finding->readings < nearly_all * static_cast<double>(all.size())) return std::nullopt;
  const Reading reading = subject.reading(*finding);
  finding->supersedes = "first-call";
  finding->evidence.call = subject.spans.first_call(CallList::setup, reading);
  finding->evidence.interval = subject.longest_stretch(finding->evidence.reading, {Term::setup});
  return subject.with_line_of_interval(*finding).with("setup", finding->size).with("work", reading.own.busy);
}

}  // namespace truelap::findings
