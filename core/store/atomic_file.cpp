#include "core/store/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>

#include "core/model/error.h"

namespace truelap::store {
namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& path) {
  throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

bool is_special_file(const std::filesystem::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
}

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::filesystem::path& beside)
      : path_(beside.parent_path() / fmt::format("{}.partial-{:08x}",
                                                 beside.filename().string().substr(0, 200),
                                                 std::random_device()())),
        descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {}
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    if (descriptor_ < 0) return;
    close(descriptor_);
    unlink(path_.c_str());
  }

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace

void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path&)>& write) {
  if (is_special_file(path))
    throw Error(fmt::format("cannot write {}: it is not a plain file", path.string()));
  // Renaming over a symbolic link would replace the link, not the file that it names.
  std::error_code unresolved;
  std::filesystem::path target = std::filesystem::weakly_canonical(path, unresolved);
  if (unresolved) target = path;

  struct stat old {};
  const bool replaces = stat(target.c_str(), &old) == 0;
  if (replaces && access(target.c_str(), W_OK) != 0) fail_to_write(path);
  const TemporaryFile temporary(target);
  if (temporary.descriptor() < 0) fail_to_write(path);
  if (replaces) fchmod(temporary.descriptor(), old.st_mode & 0777);
  write(temporary.path());
  if (fsync(temporary.descriptor()) != 0 || rename(temporary.path().c_str(), target.c_str()) != 0) {
    fail_to_write(path);
  }
}

void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
  const auto write_to = [&](const std::filesystem::path& file) {
    std::ofstream out(file, std::ios::binary);
    if (!out) fail_to_write(path);
    write(out);
    out.close();
    if (!out) fail_to_write(path);
  };
  if (is_special_file(path)) {
    write_to(path);
  } else {
    replace_file(path, write_to);
  }
}

}  // namespace truelap::store
