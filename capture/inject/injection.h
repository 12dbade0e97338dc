#pragma once

#include "capture/spool/process.h"

namespace truelap::inject {

/// Starts following CUDA in the run that the process has joined, and returns whether the GPU is traced. The
/// log says what failed.
TRUELAP_EXPORT bool attach();

/// Saves what CUPTI holds and lets go of it, unless that is done.
TRUELAP_EXPORT void detach();

}  // namespace truelap::inject
