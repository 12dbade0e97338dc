#include "capture/spool/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include <csignal>
#include "capture/spool/modules.h"
#include "capture/spool/thread_log.h"

namespace truelap::spool {

constinit Process process;

namespace {

/// It takes the place of the last run's, which other threads may be reading.
records::Control* map_control() {
  char path[sizeof process.folder + 16];
  std::snprintf(path, sizeof path, "%s/%s", process.folder, records::control_name);
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  void* memory = MAP_FAILED;
  if (lseek(file, 0, SEEK_END) == sizeof(records::Control)) {
    memory = mmap(process.control, sizeof(records::Control), PROT_READ | PROT_WRITE,
                  MAP_SHARED | (process.control ? MAP_FIXED : 0), file, 0);
  }
  close(file);
  if (memory == MAP_FAILED) return nullptr;
  auto* control = static_cast<records::Control*>(memory);
  return control->magic == records::spool_magic ? control : nullptr;
}

void become_child() {
  process.is_fresh_from_fork = true;
  process.image = now();
  process.before_exit = nullptr;
  process.release_cupti = nullptr;
  process.before_clock_read = nullptr;
  ThreadLog::forget();
}

bool prepare_process() {
  void* libc = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
  if (!libc || !ThreadLog::prepare_process()) return false;
  process.read_clock = reinterpret_cast<decltype(process.read_clock)>(dlsym(libc, "clock_gettime"));
  prepare_modules(libc);
  pthread_atfork(nullptr, nullptr, become_child);
  return true;
}

[[gnu::constructor]] void join_launchers_run() {
  const int saved_errno = errno;
  if (const char* folder = secure_getenv(records::spool_variable)) join_run(folder);
  errno = saved_errno;
}

}  // namespace

bool join_run(const char* folder) {
  if (!process.read_clock && !prepare_process()) return false;
  std::snprintf(process.folder, sizeof process.folder, "%s", folder);
  process.image = now();
  process.cupti_taken = false;
  records::Control* control = map_control();
  if (!control) return false;
  process.control = control;
  ++process.run;
  return true;
}

void end_run() {
  if (process.control && now() < recording_ends()) std::atomic_ref(process.control->until).store(now());
}

void open_range(void (*prepare)()) {
  if (process.open_ranges++ != 0) return;
  prepare();
  note(records::Topic::resumed);
}

void close_range() {
  if (--process.open_ranges != 0) return;
  note(records::Topic::paused);
  std::atomic_ref(process.control->range_closed).store(now(), std::memory_order_relaxed);
}

bool start_thread(void* (*run)(void*)) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  const bool started = pthread_create(&thread, nullptr, run, nullptr) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return started && pthread_detach(thread) == 0;
}

void count_bytes(std::uint64_t bytes) {
  records::Control& control = *process.control;
  if (std::atomic_ref(control.bytes).fetch_add(bytes) + bytes <= control.byte_limit) return;
  const std::int64_t time = now();
  if (time < recording_ends() && std::atomic_ref(control.limit_reached).exchange(1) == 0) {
    std::atomic_ref(control.until).store(time);
  }
}

}  // namespace truelap::spool
