#include "capture/launch/mapped_bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <string>

#include "capture/launch/descriptor.h"

namespace truelap::launch {

MappedBytes map_bytes(const std::filesystem::path& path, std::uint64_t from) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  if (from >= static_cast<std::uint64_t>(status.st_size)) return {};
  const std::size_t size = status.st_size - from;
  // Small files are copied: there may be more than the kernel allows mappings, and a thread that is still
  // running may shorten its log.
  if (size <= 1 << 20) {
    const auto copy = std::make_shared<std::string>(size, '\0');
    copy->resize(std::max<ssize_t>(0, pread(file.get(), copy->data(), size, static_cast<off_t>(from))));
    return {*copy, copy};
  }
  const std::size_t lead = from % sysconf(_SC_PAGESIZE), mapped = lead + size;
  void* memory = mmap(nullptr, mapped, PROT_READ, MAP_PRIVATE, file.get(), static_cast<off_t>(from - lead));
  if (memory == MAP_FAILED) return {};
  return {{static_cast<const char*>(memory) + lead, size},
          {memory, [mapped](void* start) { munmap(start, mapped); }}};
}

void release_mapped(std::string_view bytes) {
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(bytes.data()) % sysconf(_SC_PAGESIZE);
  madvise(const_cast<char*>(bytes.data()) - lead, bytes.size(), MADV_DONTNEED);
}

}  // namespace truelap::launch
