#pragma once

#include "core/analysis/figures/figures.h"
#include "core/analysis/findings/dialect.h"
#include "core/analysis/findings/finding.h"
#include "core/analysis/printed/printed_numbers.h"
#include "core/analysis/verdicts/verdicts.h"

namespace truelap::findings {

struct Stopwatch : verdicts::Stopwatch {
  Dialect dialect = Dialect::cuda_runtime;
  std::vector<Finding> findings;  ///< Most serious first.

  /// The mistake behind a `mixed` verdict that the headline must tell, or null.
  const Finding* leading() const {
    const bool has_one =
        !findings.empty() && findings.front().leads && findings.front().severity == Severity::cause;
    return has_one ? &findings.front() : nullptr;
  }
};

/// Runs the catalogue's detectors on every stopwatch that has a verdict.
std::vector<Stopwatch> examine(const verdicts::Verdicts& verdicts,
                               const std::vector<printed::PrintedNumber>& printed,
                               const std::vector<figures::Figure>& figures);

}  // namespace truelap::findings
