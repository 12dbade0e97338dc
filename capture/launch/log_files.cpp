#include "capture/launch/log_files.h"

#include <fcntl.h>

#include <algorithm>

#include "capture/launch/descriptor.h"

namespace truelap::launch {
namespace {

/// The header and the window. A thread that empties its window writes over it, so then it is read again.
std::string steady_head(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  for (;;) {
    records::LogHeader before, after;
    const bool has_header = pread(file.get(), &before, sizeof before, 0) == sizeof before;
    const std::uint64_t in_window = has_header ? before.written - before.spilled : 0;
    std::string head(sizeof before + std::min<std::uint64_t>(in_window, records::window_size), '\0');
    head.resize(std::max<ssize_t>(0, pread(file.get(), head.data(), head.size(), 0)));
    if (!has_header || head.size() < sizeof before) return head;
    if (pread(file.get(), &after, sizeof after, 0) == sizeof after && after.spilled != before.spilled)
      continue;
    std::memcpy(head.data(), &before, sizeof before);
    return head;
  }
}

}  // namespace

std::filesystem::path kept_file_of(const std::filesystem::path& log) {
  return std::filesystem::path(log).replace_extension(".kept");
}

std::vector<std::filesystem::path> logs_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> logs;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == records::log_suffix) logs.push_back(entry.path());
  }
  std::ranges::sort(logs);
  return logs;
}

LogOnDisk::LogOnDisk(const std::filesystem::path& path)
    : head_(steady_head(path)), kept_(map_bytes(kept_file_of(path))) {
  if (kept_.bytes.size() >= sizeof header_) {
    std::memcpy(&header_, kept_.bytes.data(), sizeof header_);
    kept_.bytes.remove_prefix(sizeof header_);
  }
  spilled_ = map_bytes(path, records::log_head_size + header_.trimmed);
}

LogBytes LogOnDisk::bytes() const {
  return {head_, spilled_.bytes, kept_.bytes, header_.trimmed, true};
}

}  // namespace truelap::launch
