#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

/// A finer step than this is lost in the cost of any launch.
constexpr Duration finest_felt_step = 1us;
/// The host cannot launch shorter kernels as fast as they run.
constexpr Duration shortest_to_keep_up_with = 10us;

/// Enough repeats to bring `error` under 1% of the span.
std::int64_t repeats_for(Duration error, Duration each) {
  return std::max<std::int64_t>(2, 100 * ns(error) / std::max<std::int64_t>(1, ns(each)) + 1);
}

bool is_coarse(const Subject& subject, const Reading& reading) {
  return subject.stopwatch.kind == StopwatchKind::host && subject.step > finest_felt_step &&
         verdicts::tolerance_parts * subject.step > reading.window.length();
}

std::optional<Finding> on_coarse_clock(const Subject& subject, const Reading& typical) {
  std::optional<Finding> finding = subject.where(Severity::fault, [&](const Reading& reading) {
    return is_coarse(subject, reading) ? std::optional(subject.step) : std::nullopt;
  });
  if (std::chrono::abs(typical.ledger[Term::clock]) <= subject.tolerance(typical))
    finding->severity = Severity::note;
  return finding->with("reason", "coarse")
      .with("reading", typical.value)
      .with("elapsed", typical.window.length())
      .with("repeats", repeats_for(subject.step, typical.window.length()));
}

std::optional<Finding> on_fixed_cost(const Subject& subject, const Reading& typical) {
  std::optional<Finding> finding = subject.where(Severity::cause, [&](const Reading& reading) {
    return is_mostly_fixed_cost(subject.calibration(), reading) ? std::optional(verdicts::excess_of(reading))
                                                                : std::nullopt;
  });
  if (typical.own.operations() == 0) return finding->with("reason", "empty");
  const Duration work = typical.ledger.own();
  return finding->with("reason", "short")
      .with("work", work)
      .with("fixed_cost", finding->size)
      .with("share", 1.0 * ns(finding->size) / ns(typical.value))
      .with("repeats", repeats_for(finding->size, work))
      .with("needs_graph", work < shortest_to_keep_up_with);
}

}  // namespace

std::optional<Finding> find_resolution(const Subject& subject) {
  if (subject.trace.info.kind == RunKind::imported) return std::nullopt;
  const Reading typical = subject.typical();
  std::optional<Finding> finding;
  if (is_coarse(subject, typical)) {
    finding = on_coarse_clock(subject, typical);
  } else if (is_mostly_fixed_cost(subject.calibration(), typical)) {
    finding = on_fixed_cost(subject, typical);
  } else {
    return std::nullopt;
  }
  finding->evidence.interval = typical.window;
  if (subject.step > 0ns) finding->with("step", subject.step);
  return finding;
}

}  // namespace truelap::findings
