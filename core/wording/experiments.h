#pragma once

#include "core/report/report.h"

namespace truelap::wording {

/// "With a wait before the start and the stop"
std::string_view title_of(Experiment experiment);
/// "bench.cu:36-38 reads 2.271 ms, not 23.46 µs (...). Your program then prints ..."
std::string outcome_in_words(const report::Report& report, const runs::ExperimentResult& result,
                             const runs::Outcome& outcome);
/// The first thing that the experiments proved, in one sentence.
std::string proof_in_words(const report::Report& report);
/// "read_all moves 16.8 MB through DRAM, at 0.4% of its peak, and 8.39 GB through L2."; empty without
/// counters.
std::string traffic_in_words(const report::Report& report, const Analysis& traced,
                             const Stopwatch& stopwatch);

}  // namespace truelap::wording
