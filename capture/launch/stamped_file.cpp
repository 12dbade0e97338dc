#include "capture/launch/stamped_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/uio.h>

#include <cstring>

#include "capture/launch/mapped_bytes.h"

namespace truelap::launch {
namespace {

struct PieceHeader {
  std::int64_t stamp;
  std::uint32_t size;
  std::uint32_t kind;
};

std::filesystem::path set_aside(std::filesystem::path path) {
  return path += ".old";
}

Descriptor locked(const std::filesystem::path& folder, int how) {
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return lock && TEMP_FAILURE_RETRY(flock(lock.get(), how)) == 0 ? std::move(lock) : Descriptor();
}

}  // namespace

std::int64_t spool_stamp() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_RAW, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

Descriptor lock_shared(const std::filesystem::path& folder) {
  return locked(folder, LOCK_SH);
}

Descriptor try_lock_alone(const std::filesystem::path& folder) {
  return locked(folder, LOCK_EX | LOCK_NB);
}

StampedFile::StampedFile(std::filesystem::path path, std::int64_t keep, std::size_t most)
    : path_(std::move(path)), keep_(keep), most_(most) {
  begin();
}

void StampedFile::begin() {
  file_ = Descriptor(open(path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600));
  begun_ = spool_stamp();
  bytes_ = 0;
}

void StampedFile::append(std::uint32_t kind, std::string_view bytes) {
  const std::int64_t now = spool_stamp();
  if (keep_ > 0 && now - begun_ > keep_) {
    const Descriptor lock = try_lock_alone(path_.parent_path());
    if (lock && rename(path_.c_str(), set_aside(path_).c_str()) == 0) begin();
  }
  bytes = bytes.substr(0, most_ - bytes_);
  if (bytes.empty() || !file_) return;
  PieceHeader header{now, static_cast<std::uint32_t>(bytes.size()), kind};
  const iovec parts[] = {{&header, sizeof header}, {const_cast<char*>(bytes.data()), bytes.size()}};
  // After a short write, anything more would be misread.
  if (writev(file_.get(), parts, 2) != static_cast<ssize_t>(sizeof header + bytes.size())) file_ = {};
  bytes_ += bytes.size();
}

StampedPieces read_stamped(const std::filesystem::path& path) {
  StampedPieces read;
  for (const std::filesystem::path& one : {set_aside(path), path}) {
    const MappedBytes file = map_bytes(one);
    std::string_view bytes = file.bytes;
    std::size_t total = 0;
    for (PieceHeader header{}; bytes.size() >= sizeof header;) {
      std::memcpy(&header, bytes.data(), sizeof header);
      const std::string_view piece = bytes.substr(sizeof header, header.size);
      read.pieces.push_back({header.stamp, header.kind, std::string(piece)});
      bytes.remove_prefix(sizeof header + piece.size());
      total += piece.size();
    }
    read.fullest = std::max(read.fullest, total);
  }
  return read;
}

}  // namespace truelap::launch
