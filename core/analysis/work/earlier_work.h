#pragma once

#include "core/analysis/work/coverage.h"
#include "core/analysis/work/submissions.h"

namespace truelap::work {

/// When the GPU seems to have run untraced work that the process submitted during its `pauses`: from the end
/// of each until its first operation starts or its first wait returns, if that was held up.
Coverage untraced_backlogs(const Trace& trace, const ByCall& by_call, ProcessId process,
                           const Coverage& pauses);

}  // namespace truelap::work
