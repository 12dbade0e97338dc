// What a stopwatch is for, as far as its neighbours and the program's output show.
#pragma once

#include <set>

#include "core/analysis/verdicts/verdicts.h"

namespace truelap::verdicts {

/// A host timer that does not wait is meant to show the cost of submitting if another times the same work,
/// and the output or a timing library calls it so. Returns that other, or no_id.
spans::StopwatchId timer_of_submitted_work(const spans::Spans& spans, const Stopwatch& stopwatch,
                                           const std::vector<Stopwatch>& all);

/// The timing code, such as one benchmark function, that holds kernels for at least one of its callers.
class KernelTimers {
 public:
  explicit KernelTimers(const ledgers::Ledgers& ledgers);

  bool include(const spans::Stopwatch& stopwatch) const { return lines_.contains(lines_of(stopwatch)); }

 private:
  static std::string lines_of(const spans::Stopwatch& stopwatch);

  std::set<std::string> lines_;
};

}  // namespace truelap::verdicts
