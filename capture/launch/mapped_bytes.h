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

}  // namespace truelap::launch
