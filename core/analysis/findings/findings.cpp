#include "core/analysis/findings/findings.h"

#include <numeric>
#include <set>

#include "core/analysis/findings/backlog_links.h"
#include "core/analysis/findings/catalogue.h"

namespace truelap::findings {
namespace {

/// A system may move a clock in larger steps than it states. Values all ending in zeros give that away.
std::vector<Duration> host_clock_steps(const Trace& trace) {
  std::vector<Duration> steps(trace.clocks.size(), 1s);
  std::vector<bool> has_moved(trace.clocks.size());
  for (ClockReadId id = 0; id < trace.clock_reads.size(); ++id) {
    Duration& step = steps[trace.clock_reads[id].clock];
    if (step == 1ns) continue;
    const ClockRead read = trace.clock_reads[id];
    while (step > 1ns && read.value % step != 0ns) step /= 10;
    if (read.value != 0ns) has_moved[read.clock] = true;
  }
  for (std::size_t clock = 0; clock < steps.size(); ++clock) {
    steps[clock] = std::max(has_moved[clock] ? steps[clock] : 0ns, trace.clocks[clock].step);
  }
  return steps;
}

/// From the readings short enough for a float to hold them to the nanosecond.
Duration event_step(const spans::Spans& spans) {
  constexpr Duration longest_exact = 4ms;
  // Fewer values share a large divisor by chance; more change nothing.
  constexpr std::size_t fewest_values = 3, enough_values = 64;
  std::set<std::int64_t> values;
  for (const spans::Reading& reading : spans.readings) {
    if (reading.elapsed != no_id && reading.value > 0ns && reading.value < longest_exact)
      values.insert(ns(reading.value));
    if (values.size() == enough_values) break;
  }
  if (values.size() < fewest_values) return 0ns;
  return Duration{std::accumulate(values.begin(), values.end(), std::int64_t{0},
                                  [](auto a, auto b) { return std::gcd(a, b); })};
}

/// Adds those that `found` does not have yet.
void add_findings(const Subject& subject, std::uint32_t group, std::vector<Finding>& found) {
  for (const Entry& entry : catalogue()) {
    if (entry.detect == nullptr || std::ranges::count(found, entry.id, &Finding::id) > 0) continue;
    std::optional<Finding> finding = entry.detect(subject);
    // What a reading holds matters little if it is not meant to hold the work.
    if (!finding ||
        (subject.stopwatch.times_submission && entry.severity != Severity::note && entry.id != "submit-time"))
      continue;
    finding->id = entry.id;
    finding->severity = std::min(finding->severity, entry.severity);
    finding->group = group;
    found.push_back(std::move(*finding));
  }
}

/// One group as a stopwatch of its own.
verdicts::Stopwatch narrowed_to(const verdicts::Group& group, verdicts::Stopwatch stopwatch) {
  stopwatch.readings = group.readings;
  stopwatch.verdict = group.verdict;
  stopwatch.typical = group.typical;
  return stopwatch;
}

/// The group that gave the stopwatch its verdict comes first, and then the other bad ones.
std::vector<std::uint32_t> groups_to_examine(const verdicts::Stopwatch& stopwatch) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t id = 0; id < stopwatch.groups.size(); ++id) {
    const verdicts::Group& group = stopwatch.groups[id];
    if (group.typical == stopwatch.typical) {
      order.insert(order.begin(), id);
    } else if (group.verdict > Verdict::unknown) {
      order.push_back(id);
    }
  }
  return order;
}

}  // namespace

std::vector<Stopwatch> examine(const verdicts::Verdicts& verdicts,
                               const std::vector<printed::PrintedNumber>& printed,
                               const std::vector<figures::Figure>& figures) {
  const spans::Spans& spans = *verdicts.ledgers->spans;
  const Trace& trace = spans.trace();
  const std::vector<Duration> host_steps = host_clock_steps(trace);
  const Duration gpu_step = event_step(spans);
  std::vector<std::vector<std::uint32_t>> own_printed(verdicts.stopwatches.size());
  for (std::uint32_t id = 0; id < printed.size(); ++id) own_printed[printed[id].stopwatch].push_back(id);
  std::vector<std::vector<std::uint32_t>> own_figures(verdicts.stopwatches.size());
  for (std::uint32_t id = 0; id < figures.size(); ++id) own_figures[figures[id].stopwatch].push_back(id);
  const work::ConditionIndex conditions(trace);
  const Dialects dialects(spans);
  const std::vector<blame::HostTime> hosts = blame::host_times(spans);

  std::vector<Stopwatch> examined;
  for (const verdicts::Stopwatch& stopwatch : verdicts.stopwatches) {
    examined.push_back({stopwatch, dialects.of(stopwatch, spans.readings[stopwatch.typical])});
    if (stopwatch.confidence == spans::Confidence::low) continue;
    std::vector<Finding>& found = examined.back().findings;
    const auto examine_part = [&](const verdicts::Stopwatch& part, std::uint32_t group) {
      std::vector<std::uint32_t> numbers = own_printed[examined.size() - 1];
      std::erase_if(numbers, [&](std::uint32_t id) {
        const bool is_of_some = printed[id].end - printed[id].first < stopwatch.readings.size();
        return group != no_id && is_of_some &&
               std::ranges::count(part.readings, stopwatch.readings[printed[id].end - 1]) == 0;
      });
      add_findings({verdicts.readings, *verdicts.ledgers, spans, trace, conditions, hosts, part,
                    signs_in(verdicts.readings, part),
                    part.kind == StopwatchKind::host ? host_steps[part.clock] : gpu_step, printed,
                    std::move(numbers), figures, own_figures[examined.size() - 1]},
                   group, found);
    };
    if (stopwatch.groups.empty()) examine_part(stopwatch, no_id);
    for (const std::uint32_t group : groups_to_examine(stopwatch))
      examine_part(narrowed_to(stopwatch.groups[group], stopwatch), group);
    for (const Finding& finding : std::vector(found))
      std::erase_if(found, [&finding](const Finding& other) { return other.id == finding.supersedes; });
    for (Finding& finding : found) {
      if (finding.group != no_id && stopwatch.groups[finding.group].verdict > stopwatch.verdict)
        finding.severity = Severity::note;
    }
    std::ranges::stable_sort(found, std::greater(), [](const Finding& one) {
      return std::tuple(one.severity, one.leads, one.severity == Severity::cause ? one.size : 0ns);
    });
  }
  return with_backlogs_linked(spans, std::move(examined));
}

}  // namespace truelap::findings
