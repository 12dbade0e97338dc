#pragma once

#include <filesystem>
#include <string_view>

#include "core/model/progress.h"
#include "core/model/trace.h"

namespace truelap::store {

/// A table of this many calls or operations is saved with an outline, and opens by parts.
constexpr std::size_t least_paged_rows = 1'000'000;

/// Writes a `.truelap` file atomically: on any failure, a file already at `path` is untouched. Throws Error.
void save_capture(const Capture& capture, const std::filesystem::path& path, const Progress& progress = {});

/// Reads a `.truelap` file, trusting nothing in it. Throws Error. The calls and operations of a large run
/// stay in the file, which stays open, until they are read.
Capture load_capture(const std::filesystem::path& path, const Progress& progress = {});

/// The same, for writing it again with more runs: refuses a capture that this version cannot read whole.
Capture load_for_rewriting(const std::filesystem::path& path);

/// Whether a file that begins with these bytes (100 are enough) claims to be a capture.
bool is_capture(std::string_view head);

}  // namespace truelap::store
