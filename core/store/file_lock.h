#pragma once

#include <filesystem>

namespace truelap::store {

/// Keeps other processes from rewriting a file between this one's look at it and its replacement. It waits
/// its turn. The lock is `NAME.lock`, which lasts as long as the object. Where the file system has no locks,
/// it holds nothing.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace truelap::store
