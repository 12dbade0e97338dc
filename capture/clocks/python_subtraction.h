// Sees which clock values a Python program subtracts, by standing in front of the subtraction of float, int
// and datetime. The program gets the interpreter's own result, so every value keeps its type.
#pragma once

#include <ctime>

#include "capture/spool/thread_log.h"

namespace truelap::clocks {

/// To be called before the interpreter is handed a value, the first time with the result that the types are
/// patched. `by_timer`: a function of the `time` module reads it, so the thread holds the GIL.
void watch_subtractions(spool::ThreadLog& log, std::uint32_t site, bool by_timer);

/// Gives the types their own subtraction back.
TRUELAP_EXPORT void stop_watching_subtractions();

/// Whether Python would make the same float of this time of day as of the last, since a double holds it to
/// 238 ns.
bool repeats_last_float(std::int64_t value);

/// From now on, a number like this one may be a clock value.
void expect_subtraction(clockid_t clock, std::int64_t value);

}  // namespace truelap::clocks
