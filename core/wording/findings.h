// Turns a finding's facts into its sentence and its fix, by the clauses of its entry in the catalogue.
#pragma once

#include "core/report/report.h"

namespace truelap::wording {

struct Told {
  std::string message;
  std::string fix;
};

/// One of the stopwatch's findings, in that stopwatch's dialect.
Told tell(const Analysis& analysis, const Stopwatch& stopwatch, const Finding& finding);

/// The same, for those found across runs too.
Told tell(const report::RunReport& run, StopwatchId stopwatch, const Finding& finding);

/// `multimodal`, of a stopwatch or a kernel.
Told tell(const Finding& finding, const std::vector<runs::Mode>& modes);

std::string_view title_of(const Finding& finding);

}  // namespace truelap::wording
