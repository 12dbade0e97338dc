#pragma once

#include "core/wording/findings.h"

namespace truelap::wording {

Told tell(const runs::Cause& cause);

/// Its typical value and spread, and how far tracing moved it.
std::string summary_of(const runs::Repeated& repeated);

/// The two durations, and why they differ.
std::string summary_of(const runs::ProfiledKernel& kernel);

/// "runs 1, 3, 5", counting from one.
std::string describe_runs(const std::vector<std::uint32_t>& runs);

/// "+3.012 ms", "-812 ns".
std::string format_shift(Duration shift);

/// "host +3.012 ms, wait -812 ns"
std::string describe_shifts(const std::vector<runs::TermShift>& terms);

}  // namespace truelap::wording
