#pragma once

#include "core/model/trace.h"

namespace truelap::report {

/// A copy without folders, arguments, environment, host names, GPU serial numbers and output. The names of
/// files, functions, kernels and ranges stay. Redacting comes before analysis, so no finding can quote what
/// was removed.
Capture redacted(const Capture& capture);

}  // namespace truelap::report
