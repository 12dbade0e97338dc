#pragma once

// What the launcher itself adds to a spool: pieces of bytes, each with a time and a kind.

#include <filesystem>
#include <string>
#include <vector>

#include "capture/launch/descriptor.h"

namespace truelap::launch {

/// The clock of the spool's stamps.
std::int64_t spool_stamp();

/// A run's folder is locked while it is read, and alone while its old part is removed. A spool's own folder
/// is locked while it is in use.
Descriptor lock_shared(const std::filesystem::path& folder);
/// Empty if another holds a lock.
Descriptor try_lock_alone(const std::filesystem::path& folder);

class StampedFile {
 public:
  /// With `keep`, the file is set aside when it is that many nanoseconds old, in place of the one before.
  /// Each file takes `most` bytes.
  StampedFile(std::filesystem::path path, std::int64_t keep, std::size_t most = SIZE_MAX);

  explicit operator bool() const { return static_cast<bool>(file_); }
  void append(std::uint32_t kind, std::string_view bytes);

 private:
  void begin();

  std::filesystem::path path_;
  std::int64_t keep_;
  std::size_t most_;
  Descriptor file_;
  std::int64_t begun_ = 0;
  std::size_t bytes_ = 0;
};

struct StampedPieces {
  struct Piece {
    std::int64_t stamp = 0;
    std::uint32_t kind = 0;
    std::string bytes;
  };
  std::vector<Piece> pieces;  ///< Oldest first.
  std::size_t fullest = 0;    ///< The bytes of the fuller file.
};

StampedPieces read_stamped(const std::filesystem::path& path);

}  // namespace truelap::launch
