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

MappedBytes map_bytes(const std::filesystem::path& path);

}  // namespace truelap::launch
