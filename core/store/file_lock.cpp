#include "core/store/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace truelap::store {

FileLock::FileLock(const std::filesystem::path& file) : path_(std::filesystem::weakly_canonical(file)) {
  constexpr std::size_t longest_stem = 200;  // Leaves room for the ending in a file's name.
  path_.replace_filename(path_.filename().string().substr(0, longest_stem) + ".lock");
  for (;; close(descriptor_)) {
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    struct stat held {
    }, named{};
    if (descriptor_ < 0 || TEMP_FAILURE_RETRY(flock(descriptor_, LOCK_EX)) != 0 ||
        fstat(descriptor_, &held) != 0)
      return;
    // The one before removes the file as it leaves, and another may have made it anew.
    if (stat(path_.c_str(), &named) == 0 && named.st_ino == held.st_ino) return;
  }
}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  // One with something in it is somebody else's file.
  if (lseek(descriptor_, 0, SEEK_END) == 0) unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace truelap::store
