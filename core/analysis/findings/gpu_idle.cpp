#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

/// Beside a wrong verdict, less idle time than this only distracts.
constexpr Duration least_beside_a_fault = 1ms;
/// Idle time is spread over a loop if no one gap holds one part in this many.
constexpr int spread_parts = 3;
/// A framework takes up to this long to get from one launch to the next.
constexpr Duration longest_launch_gap = 100us;
/// It is a loop of waits if one operation in this many has one.
constexpr std::size_t waiting_parts = 16;
/// With no wait of its own, a gap of this many fixed costs is still a framework getting to its one launch.
constexpr int launch_costs = 4;

/// Of its first copies, those that returned only once they were done.
std::size_t blocking_copies(const Subject& subject, const Reading& reading) {
  constexpr std::uint32_t enough = 10'000;
  const work::Submissions& work = subject.spans.submissions(reading);
  const work::Positions own = work.of_calls(reading.first_call, reading.end_call);
  std::size_t count = 0;
  for (std::uint32_t at = own.first; at < std::min(own.end, own.first + enough); ++at)
    count += !work.is_kernel(work[at]) && work[at].end <= subject.trace.calls[work[at].call].end;
  return count * std::max(1U, (own.end - own.first) / enough);
}

}  // namespace

std::optional<Finding> find_gpu_idle(const Subject& subject) {
  std::optional<Finding> finding = subject.where_spent({Term::host, Term::launch, Term::wait});
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  const Duration idle = finding->size;
  if (reading.verdict == Verdict::wrong && idle < least_beside_a_fault) return std::nullopt;
  // The first launch of new code is slow in itself, and `first-call` tells of that.
  if (idle < std::min(2 * reading.ledger[Term::setup], least_beside_a_fault) &&
      2 * reading.ledger[Term::host] < idle)
    return std::nullopt;
  finding->with("idle", idle).with("share", 1.0 * ns(idle) / ns(reading.window.length()));
  const std::uint32_t operations = reading.own.operations();
  const Duration longest = finding->evidence.interval.value_or(Interval{}).length();
  const std::size_t waits =
      subject.spans.count_calls(CallList::waits, reading) + blocking_copies(subject, reading);
  if (operations > 2 && spread_parts * longest < idle && idle / operations < longest_launch_gap) {
    const bool waits_often = waits > 2 && waiting_parts * waits >= operations;
    const CallId wait = subject.spans.first_call(CallList::waits, reading);
    if (waits_often && wait != no_id) subject.with_line_of(wait, *finding);
    return finding->with("reason", waits_often ? "waits" : "short-kernels")
        .with("operations", operations)
        .with("each", idle / operations);
  }
  const Duration host = reading.ledger[Term::host];
  if (2 * host > idle && (host > launch_costs * subject.calibration().fixed_cost || operations == 0))
    return subject.with_line_of_interval(*finding).with("reason", "host-work");
  return finding->with("reason", operations <= 2 ? "one-launch" : "launching")
      .with("waited", !reading.symptoms.unordered);
}

}  // namespace truelap::findings
