#pragma once

#include <string>

#include "core/analysis/analysis.h"

namespace truelap::wording {

std::string_view name_of(spans::SetAside::Reason reason);

/// "Left out: 3 timers that libraries keep for themselves (torch); 1 timer with no ...". Empty if nothing is.
std::string left_out_of(const Analysis& analysis);

/// Why a complete run with CUDA calls has no stopwatch of the user's.
std::string why_no_stopwatch(const Analysis& analysis);

}  // namespace truelap::wording
