// What is said of a capture, or of a run, as a whole.
#pragma once

#include "core/report/report.h"

namespace truelap::wording {

/// The answer in one sentence. It never reads as clean if there is nothing to judge.
std::string headline_of(const report::Report& report);
/// The verdicts of one run, which may be better than the worst of all.
std::string headline_of(const report::RunReport& run);

/// "./bench --size 4096 on NVIDIA H100 80GB HBM3"
std::string describe_run(const Trace& trace);

/// The trace's, the analysis's, and why the run is empty or incomplete.
std::vector<Notice> notices_of(const report::RunReport& run);

}  // namespace truelap::wording
