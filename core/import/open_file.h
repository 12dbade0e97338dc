#pragma once

#include <filesystem>

#include "core/model/progress.h"
#include "core/model/trace.h"

namespace truelap::importers {

/// Reads a capture or another profiler's file, told apart by content. Throws Error.
Capture open_file(const std::filesystem::path& path, const Progress& progress = {});

}  // namespace truelap::importers
