// What a stopwatch is for, as far as its neighbours and the program's output show.
#pragma once

#include <set>

#include "core/analysis/verdicts/verdicts.h"

namespace truelap::verdicts {

/// Whether a host timer that does not wait is meant to show the cost of submitting: events time the same
/// work, and the output or a timing library calls it so.
bool times_submission(const spans::Spans& spans, const Stopwatch& stopwatch, const Stopwatch& partner);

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
