#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace truelap::store {

/// Calls `write` with the path of an empty file beside `path`, then renames that over `path`. If `write`
/// throws or the process dies, a file already at `path` is untouched. Throws Error.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path& temporary)>& write);

/// The same for a stream. A pipe or device, such as /dev/stdout, is written directly.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

}  // namespace truelap::store
