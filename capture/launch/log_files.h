#pragma once

// The logs of a run's folder on disk, which their threads may still be writing.

#include <filesystem>
#include <optional>
#include <vector>

#include "capture/launch/log_parser.h"
#include "capture/launch/mapped_bytes.h"

namespace truelap::launch {

/// Starts the file that lies beside a trimmed log. The records that outlived the trimming follow it.
struct KeptHeader {
  std::uint64_t trimmed = 0;  ///< The bytes of the log that they stand for.
};

std::filesystem::path kept_file_of(const std::filesystem::path& log);

/// Oldest first.
std::vector<std::filesystem::path> logs_in(const std::filesystem::path& folder);

/// A log as it was at one moment. The caller holds the folder's lock.
class LogOnDisk {
 public:
  explicit LogOnDisk(const std::filesystem::path& path);
  /// They point into this object.
  LogBytes bytes() const;

 private:
  std::string head_;
  MappedBytes kept_;
  MappedBytes spilled_;
  KeptHeader header_;
};

}  // namespace truelap::launch
