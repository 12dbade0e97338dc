// What verdicts and findings alike ask of one reading.
#pragma once

#include "core/analysis/verdicts/verdicts.h"

namespace truelap::verdicts {

/// A reading within one part in this many of its work is that work, for any decision that it informs.
constexpr int tolerance_parts = 20;
/// A span is too short to time once its fixed costs are over one part in this many.
constexpr int fixed_cost_parts = 5;
/// A cold launch and wake-up can cost this many times the run's usual pair.
constexpr int most_fixed_costs = 5;

/// The larger of 5% and the fixed cost of launching and waiting.
inline Duration tolerance_of(const work::Calibration& calibration, const spans::Reading& reading) {
  return std::max(reading.window.length() / tolerance_parts,
                  reading.stops_in_host_function ? spans::host_function_latency : calibration.fixed_cost);
}

/// What a reading holds beyond its own work. The recorder's known cost and the GPU's own gaps are not held
/// against the program.
inline Duration excess_of(const ledgers::Reading& reading) {
  return reading.value - reading.ledger.own() - reading.ledger[ledgers::Term::tracer] -
         reading.ledger.queued_gaps;
}

/// The stop did not wait for the work, and most of it was missed, however short it is.
inline bool misses_most(const ledgers::Account& reading) {
  return reading.symptoms.outran || (reading.symptoms.unordered && 2 * reading.missed > reading.own.busy);
}

/// One or two short operations, with little round them but the cost of launching and waiting.
inline bool is_mostly_fixed_cost(const work::Calibration& calibration, const Reading& reading) {
  const Duration rest = excess_of(reading);
  if (fixed_cost_parts * rest <= reading.value || reading.is_hollow) return false;
  if (reading.verdict == Verdict::sound) return true;
  const Duration fixed = reading.ledger[ledgers::Term::launch] + reading.ledger[ledgers::Term::wait];
  return reading.verdict == Verdict::mixed && !reading.symptoms.unordered && reading.own.operations() <= 2 &&
         fixed <= most_fixed_costs * calibration.fixed_cost && rest - fixed <= calibration.fixed_cost;
}

/// The stop covered most of the work; the rest ran on beside it, like a prefetch on a side stream or
/// the end of a staged copy.
bool leaves_side_work(const spans::Spans& spans, const ledgers::Reading& reading);

/// A settable clock moved by more than a slow read could explain.
bool was_stepped(const spans::Spans& spans, const ledgers::Reading& reading);

}  // namespace truelap::verdicts
