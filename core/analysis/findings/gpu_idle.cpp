#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

/// Beside a wrong verdict, less idle time than this only distracts.
constexpr Duration least_beside_a_fault = 1ms;
/// Idle time is spread over a loop if no one gap holds one part in this many.
constexpr int spread_parts = 3;
/// A framework takes up to this long to get from one launch to the next.
constexpr Duration longest_launch_gap = 100us;
/// Waking up is the smaller part of a wait's cost, so one part in this many shows a loop of waits.
constexpr int waiting_parts = 4;
/// One launch and its wait, from Python and with cold caches.
constexpr Duration longest_single_launch = 500us;

}  // namespace

std::optional<Finding> find_gpu_idle(const Subject& subject) {
  std::optional<Finding> finding = subject.where_spent({Term::host, Term::launch, Term::wait});
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  const Duration idle = finding->size;
  if (reading.verdict == Verdict::wrong && idle < least_beside_a_fault) return std::nullopt;
  finding->with("idle", idle).with("share", 1.0 * ns(idle) / ns(reading.window.length()));
  const std::uint32_t operations = reading.own.operations();
  const Duration longest = finding->evidence.interval.value_or(Interval{}).length();
  if (operations > 2 && spread_parts * longest < idle && idle / operations < longest_launch_gap) {
    const bool waits_often = waiting_parts * reading.ledger[Term::wait] > idle;
    return finding->with("reason", waits_often ? "waits" : "short-kernels")
        .with("operations", operations)
        .with("each", idle / operations);
  }
  if (idle < longest_single_launch && operations > 0) return finding->with("reason", "one-launch");
  return finding->with("reason", 2 * reading.ledger[Term::host] > idle ? "host-work" : "launching");
}

}  // namespace truelap::findings
