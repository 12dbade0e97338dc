#pragma once

#include <filesystem>
#include <map>
#include <string_view>

#include "core/model/progress.h"
#include "core/model/trace.h"

namespace truelap::store {

/// Writes a `.truelap` file atomically: on any failure, a file already at `path` is untouched. Throws Error.
void save_capture(const Capture& capture, const std::filesystem::path& path, const Progress& progress = {});

/// Reads a `.truelap` file, trusting nothing in it. Throws Error.
Capture load_capture(const std::filesystem::path& path, const Progress& progress = {});

/// The same, for writing it again with more runs: refuses a capture that this version cannot read whole.
Capture load_for_rewriting(const std::filesystem::path& path);

/// Some of a run's bulk rows. Their references to calls count from the run's first, so it is not validated.
struct TracePart {
  Trace trace;
  std::map<std::string, std::uint32_t> first_rows;  ///< By the name of each table that has any.
};

/// Reads only the chunks that touch `interval`; of a format 1 file, all. Throws Error.
TracePart load_part(const std::filesystem::path& path, std::size_t run, Interval interval);

/// Whether a file that begins with these bytes (100 are enough) claims to be a capture.
bool is_capture(std::string_view head);

}  // namespace truelap::store
