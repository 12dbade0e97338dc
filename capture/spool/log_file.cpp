#include "capture/spool/log_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <sys/stat.h>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace truelap::spool {
namespace {

/// Past the file size limit, a write would kill the target with SIGXFSZ.
bool may_grow_to(std::uint64_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

/// The launcher removes the logs of threads that have ended, if their ids mean the same to it.
void check_process_ids() {
  records::Control& control = *process.control;
  struct stat own {};
  if (control.process_namespace != 0 &&
      (stat(records::own_process_namespace, &own) != 0 || own.st_ino != control.process_namespace))
    std::atomic_ref(control.has_other_process_ids).store(1);
}

}  // namespace

int LogFile::open_file(int flags) const {
  const int folder = open(process.folder, O_PATH | O_CLOEXEC);
  if (folder < 0) return -1;
  char name[64];
  std::snprintf(name, sizeof name, "%lld-%d%s", static_cast<long long>(created_), tid_, records::log_suffix);
  const int file = openat(folder, name, flags | O_RDWR | O_CLOEXEC, 0600);
  ::close(folder);
  return file;
}

bool LogFile::create() {
  check_process_ids();
  created_ = now();
  tid_ = static_cast<std::int32_t>(syscall(SYS_gettid));
  const int file = may_grow_to(records::log_head_size) ? open_file(O_CREAT | O_EXCL) : -1;
  if (file < 0) return false;
  void* memory = MAP_FAILED;
  // On a full disk, touching a page with no block behind it would raise SIGBUS.
  if (posix_fallocate(file, 0, records::log_head_size) == 0) {
    memory = mmap(nullptr, records::log_head_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  }
  ::close(file);
  if (memory == MAP_FAILED) return false;
  std::memset(memory, 0, records::log_head_size);  // Takes the page faults now.
  header_ = static_cast<records::LogHeader*>(memory);
  *header_ = {.pid = getpid(), .tid = tid_, .image = process.image};
  prctl(PR_GET_NAME, header_->thread_name);
  std::snprintf(header_->process_name, sizeof header_->process_name, "%s", program_invocation_short_name);
  count_bytes(records::log_head_size);
  return true;
}

bool LogFile::spill() {
  if (failed()) return false;
  const std::uint64_t offset = records::log_head_size + header_->spilled;
  const std::uint64_t bytes = used();
  const int file = may_grow_to(offset + bytes) ? open_file(0) : -1;
  const bool saved =
      file >= 0 && TEMP_FAILURE_RETRY(pwrite(file, window(), bytes, offset)) == static_cast<ssize_t>(bytes);
  if (file >= 0) ::close(file);
  if (!saved) {
    header_->lost_from = now();
    return false;
  }
  std::atomic_ref(header_->spilled).store(header_->written, std::memory_order_release);
  prctl(PR_GET_NAME, header_->thread_name);
  count_bytes(bytes);
  return true;
}

void LogFile::close() {
  prctl(PR_GET_NAME, header_->thread_name);
  const std::uint64_t size = sizeof(records::LogHeader) + used();
  const int file = header_->spilled == 0 ? open_file(0) : -1;
  unmap();
  if (file < 0) return;
  if (ftruncate(file, size) == 0) std::atomic_ref(process.control->bytes) -= records::log_head_size - size;
  ::close(file);
}

void LogFile::unmap() {
  munmap(header_, records::log_head_size);
}

}  // namespace truelap::spool
