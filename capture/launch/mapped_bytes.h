#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace truelap::launch {

/// A file's bytes, which stay valid as long as `owner` or a copy of it lives. Empty if it cannot be read.
struct MappedBytes {
  std::string_view bytes;
  std::shared_ptr<void> owner;
};

/// Those from the offset `from` on.
MappedBytes map_bytes(const std::filesystem::path& path, std::uint64_t from = 0);

/// Lets go of the memory of a stretch of over a megabyte that `map_bytes` gave. It can still be read.
void release_mapped(std::string_view bytes);

}  // namespace truelap::launch
