// Where the packed rows and indexes of large runs are kept.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace truelap {

/// Keeps bytes that never change: on the heap up to an allowance, and past that in files with no name, which
/// are mapped. The system reads those from its cache, or from the disk if it is short of memory. Where there
/// is no room for the files, all stay on the heap. Any thread may call it.
class BulkStore {
 public:
  struct Kept {
    std::shared_ptr<const std::byte> bytes;  ///< Aligned for any integer. The store must outlive them.
    bool is_on_heap = true;
  };

  BulkStore(std::size_t heap_allowance, std::filesystem::path folder)
      : allowance_(heap_allowance), folder_(std::move(folder)) {}

  Kept keep(std::span<const std::byte> bytes);
  std::size_t heap_bytes() const { return heap_bytes_; }

  /// Stops holding the parts of the files that have been read. They come back as they are read again.
  void let_go();
  /// The same, unless that was done a moment ago. Call it often while going over many rows.
  void let_go_now_and_then();

 private:
  struct File;

  std::shared_ptr<const std::byte> write(std::span<const std::byte> bytes);

  std::size_t allowance_;
  std::filesystem::path folder_;
  std::atomic<std::size_t> heap_bytes_ = 0;
  std::atomic<std::chrono::steady_clock::time_point> last_let_go_{};
  std::atomic<bool> has_failed_ = false;
  std::mutex mutex_;
  std::vector<std::weak_ptr<File>> files_;
};

/// The process's own. Its files go in $TMPDIR, or in /var/tmp, since /tmp is often memory.
BulkStore& bulk_store();

}  // namespace truelap
