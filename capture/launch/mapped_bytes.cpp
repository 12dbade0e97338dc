#include "capture/launch/mapped_bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <string>

#include "capture/launch/descriptor.h"

namespace truelap::launch {

MappedBytes map_bytes(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  const auto size = static_cast<std::size_t>(status.st_size);
  // Small files are copied: there may be more than the kernel allows mappings, and a thread that is still
  // running may shorten its log.
  if (size <= 1 << 20) {
    const auto copy = std::make_shared<std::string>(size, '\0');
    copy->resize(std::max<ssize_t>(0, read(file.get(), copy->data(), size)));
    return {*copy, copy};
  }
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.get(), 0);
  if (memory == MAP_FAILED) return {};
  return {{static_cast<const char*>(memory), size}, {memory, [size](void* start) { munmap(start, size); }}};
}

}  // namespace truelap::launch
