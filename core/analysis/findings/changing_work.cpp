#include "core/analysis/findings/subject.h"
#include "core/statistics/quantile.h"

namespace truelap::findings {
namespace {

/// Cold caches make a first launch slower by less than this factor, or by less than this time.
constexpr double least_factor = 2;
constexpr Duration least_difference = 100us;
/// The later launches are alike if their quartiles are within this factor.
constexpr double steady_factor = 1.2;
constexpr std::size_t fewest_later = 3, most_later = 1000;
constexpr std::uint32_t most_searched = 100'000;

}  // namespace

std::optional<Finding> find_changing_work(const Subject& subject) {
  const Reading typical = subject.typical();
  const OperationId main = subject.main_kernel(typical);
  if (main == no_id || !subject.stopwatch.groups.empty() || subject.stopwatch.whole_program)
    return std::nullopt;
  const Trace& trace = subject.trace;
  const Operation model = trace.operations[main];
  const SiteId site = trace.calls[model.call].site;
  const work::Submissions& submitted = subject.spans.submissions(typical);
  const work::Positions timed =
      submitted.of_calls(subject.readings[subject.stopwatch.readings.front()].first_call,
                         subject.readings[subject.stopwatch.readings.back()].end_call);
  // A warm-up from the same line is the same launch. With no line, only what is timed can be known to be.
  const std::uint32_t from = site == no_id ? timed.first : timed.first - std::min(timed.first, most_searched);
  std::optional<OperationId> first;
  std::vector<Duration> later;
  for (std::uint32_t at = from; at < timed.end && at - from < 2 * most_searched && later.size() < most_later;
       ++at) {
    if (submitted[at].work != model.work || trace.calls[submitted[at].call].site != site) continue;
    if (first) later.push_back(submitted[at].interval().length());
    if (!first) first = submitted.id(at);
  }
  if (!first || later.size() < fewest_later) return std::nullopt;
  const Duration at_first = trace.operations[*first].interval().length(),
                 usual = statistics::quantile(later, 50);
  const auto [shorter, longer] = std::minmax({at_first, usual});
  if (longer < least_factor * shorter ||
      longer - shorter < std::max(least_difference, typical.value / cause_parts) ||
      statistics::quantile(later, 75) > steady_factor * statistics::quantile(later, 25))
    return std::nullopt;
  const work::GpuState before = subject.conditions.during(*first), after = subject.conditions.during(main);
  const double clock_factor = before.sm_mhz && after.sm_mhz ? *after.sm_mhz / *before.sm_mhz : 1;
  if (clock_factor > steady_factor || clock_factor * steady_factor < 1 || before.shared > 0 ||
      after.shared > 0 || subject.memory_during(typical).managed > 0)
    return std::nullopt;
  Finding finding = subject.about_typical(longer - shorter);
  finding.basis = Basis::inferred;
  finding.evidence.operation = *first;
  return finding.with("kernel", subject.name_of_operation(main)).with("first", at_first).with("later", usual);
}

}  // namespace truelap::findings
