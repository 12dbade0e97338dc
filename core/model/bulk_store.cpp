#include "core/model/bulk_store.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>

namespace truelap {
namespace {

/// A file goes when the last of its bytes does. A billion operations need about a hundred.
constexpr std::size_t file_size = std::size_t{256} << 20;
/// Of the disk, for others: a recording may be spooling to it.
constexpr std::uintmax_t least_left_free = std::uintmax_t{2} << 30;
/// Enough for some 20 million operations.
constexpr std::size_t usual_allowance = std::size_t{384} << 20;
/// In this time two cores go over some 200 MB.
constexpr std::chrono::milliseconds between_letting_go(100);

}  // namespace

struct BulkStore::File {
  explicit File(const std::filesystem::path& folder)
      : descriptor(open(folder.c_str(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600)),
        mapped(mmap(nullptr, file_size, PROT_READ, MAP_SHARED, descriptor, 0)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (mapped != MAP_FAILED) munmap(mapped, file_size);
    if (descriptor >= 0) close(descriptor);
  }

  int descriptor;
  void* mapped;
  std::size_t used = 0;
  std::atomic<bool> is_taken = false;  ///< By a writer. A second would wait for it in the system.
};

BulkStore::Kept BulkStore::keep(std::span<const std::byte> bytes) {
  if (heap_bytes_ + bytes.size() > allowance_ && bytes.size() <= file_size && !has_failed_) {
    if (std::shared_ptr<const std::byte> written = write(bytes)) return {std::move(written), false};
    has_failed_ = true;
  }
  auto* copy = new std::byte[bytes.size()];
  std::memcpy(copy, bytes.data(), bytes.size());
  heap_bytes_ += bytes.size();
  return {{copy, [this, size = bytes.size()](const std::byte* done) {
             delete[] done;
             heap_bytes_ -= size;
           }}};
}

std::shared_ptr<const std::byte> BulkStore::write(std::span<const std::byte> bytes) {
  constexpr std::size_t alignment = alignof(std::max_align_t);
  std::unique_lock lock(mutex_);
  std::shared_ptr<File> file;
  for (auto each = files_.rbegin(); each != files_.rend() && !file; ++each) {
    file = each->lock();
    if (file && (file->is_taken || file->used + bytes.size() > file_size)) file.reset();
  }
  if (!file) {
    std::error_code error;
    file = std::make_shared<File>(folder_);
    // Writing past `ulimit -f` would be a signal.
    rlimit largest{};
    if (file->mapped == MAP_FAILED || space(folder_, error).available < least_left_free ||
        getrlimit(RLIMIT_FSIZE, &largest) != 0 || largest.rlim_cur < file_size)
      return nullptr;
    std::erase_if(files_, [](const std::weak_ptr<File>& each) { return each.expired(); });
    files_.push_back(file);
  }
  const std::size_t at = file->used;
  file->used += (bytes.size() + alignment - 1) / alignment * alignment;
  file->is_taken = true;
  lock.unlock();
  // Not through the mapping, where a full disk would be a signal.
  const ssize_t written = pwrite(file->descriptor, bytes.data(), bytes.size(), static_cast<off_t>(at));
  file->is_taken = false;
  if (written != std::ssize(bytes)) return nullptr;
  return {file, static_cast<const std::byte*>(file->mapped) + at};
}

void BulkStore::let_go() {
  std::unique_lock lock(mutex_);
  const std::vector<std::weak_ptr<File>> files = files_;
  lock.unlock();
  for (const std::weak_ptr<File>& each : files) {
    if (const std::shared_ptr<File> file = each.lock()) madvise(file->mapped, file_size, MADV_DONTNEED);
  }
}

void BulkStore::let_go_now_and_then() {
  const auto now = std::chrono::steady_clock::now();
  if (auto last = last_let_go_.load();
      now - last > between_letting_go && last_let_go_.compare_exchange_strong(last, now))
    let_go();
}

BulkStore& bulk_store() {
  static const char* const folder = std::getenv("TMPDIR");
  // Never destroyed, since a trace in a static variable may go after it would.
  static auto* const store =
      new BulkStore(usual_allowance, folder != nullptr && *folder != 0 ? folder : "/var/tmp");
  return *store;
}

}  // namespace truelap
