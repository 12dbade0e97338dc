#pragma once

#include <string>

#include "core/model/trace.h"

namespace truelap::launch {

/// Whether an executable or library has device code, and all of it was built with -G.
bool has_only_debug_kernels(const std::string& path);

/// Marks the kernels that were launched from such a file.
void mark_debug_builds(Trace& draft);

}  // namespace truelap::launch
