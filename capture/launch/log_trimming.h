#pragma once

// Keeps a spool to its recent past. The target goes on appending and knows nothing of it: the old part of
// each log becomes a hole in its file, and what later records may refer to is first saved beside it.

#include <cstdint>
#include <filesystem>

namespace truelap::launch {

/// Whether files here can have holes.
bool can_trim_in(const std::filesystem::path& folder);

/// Removes what was over before the stamp `horizon`, unless the folder is being read. Throws Error.
void trim_run(const std::filesystem::path& folder, std::int64_t horizon);

}  // namespace truelap::launch
