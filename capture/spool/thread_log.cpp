#include "capture/spool/thread_log.h"

#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <new>
#include <utility>

#include "capture/spool/python.h"

namespace truelap::spool {

__thread ThreadState this_thread;

namespace {
pthread_key_t thread_end_key;
}

bool ThreadLog::prepare_process() {
  return pthread_key_create(&thread_end_key, end_thread) == 0;
}

ThreadLog* ThreadLog::create() {
  if (const std::uint32_t run = process.run; std::exchange(this_thread.run, run) != run) {
    forget();
    this_thread.failed = false;
  }
  if (!process.control || this_thread.failed) return nullptr;
  const Unnoticed unnoticed;
  const std::int64_t start = now();
  void* memory = mmap(nullptr, sizeof(ThreadLog), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  auto* log = static_cast<ThreadLog*>(memory);
  bool has_file = false;
  if (memory != MAP_FAILED) log->own_stack_.run([&] { has_file = log->file_.create(); });
  if (!has_file) {
    if (memory != MAP_FAILED) munmap(memory, sizeof(ThreadLog));
    ++std::atomic_ref(process.control->threads_without_log);
    this_thread.failed = true;
    return nullptr;
  }
  const SlowPath slow(*log, start);
  // Takes the page faults now, and not one by one inside timed spans.
  log->own_stack_.run([log] {
    log->polls_.fill({});
    std::memset(static_cast<void*>(&log->ids_), 0, sizeof log->ids_);
    log->stacks_.touch();
    pthread_setspecific(thread_end_key, log);
  });
  return this_thread.log = log;
}

void ThreadLog::end_thread(void* log) {
  const Unnoticed unnoticed;
  this_thread.log = nullptr;
  static_cast<ThreadLog*>(log)->file_.close();
  munmap(log, sizeof(ThreadLog));
}

void ThreadLog::forget() {
  ThreadLog* log = std::exchange(this_thread.log, nullptr);
  if (!log) return;
  pthread_setspecific(thread_end_key, nullptr);
  log->file_.unmap();
  munmap(log, sizeof(ThreadLog));
}

bool ThreadLog::make_room() {
  if (!file_.failed()) {
    const SlowPath slow(*this);
    bool has_room = false;
    own_stack_.run([&] { has_room = file_.spill(); });
    if (has_room) return true;
  }
  file_.count_lost();
  return false;
}

ThreadLog::Reader ThreadLog::reader(bool may_be_deadline) {
  const bool in_python = python::is_running();
  if (may_be_deadline && !in_python) return {};
  const StackCache::Entry& stack = stacks_.find(*this, ids_);
  if (!in_python) return {stack.id};
  if (may_be_deadline && !stack.has_python_timer && python::knows_timers()) return {};
  return {python::site(*this, stack.id), stack.has_python_timer};
}

std::uint64_t ThreadLog::fingerprint() {
  std::uint64_t print = key_of(Key::fingerprint);
  if (python::minor_version() != 0 && python::is_running()) {
    std::array<python::Running, StackCache::deepest> frames;
    for (const python::Running& frame : std::span(frames).first(python::running(frames)))
      print = mix(print, static_cast<std::uint64_t>(frame.offset));
    return print;
  }
  constexpr std::uintptr_t page = 4096;  // Libraries move by whole pages.
  const StackCache::Entry& stack = stacks_.find(*this, ids_);
  for (std::uint32_t level = 0; level < stack.depth; ++level)
    print = mix(print, stack.addresses[level] % page);
  return print;
}

Unnoticed::Unnoticed() : errno_(errno) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
}

Unnoticed::~Unnoticed() {
  pthread_setcancelstate(cancel_state_, nullptr);
  errno = errno_;
}

SlowPath::SlowPath(ThreadLog& log, std::int64_t start)
    : log_(log), start_(start), outermost_(!std::exchange(log.in_slow_path_, true)) {}

SlowPath::~SlowPath() {
  if (!outermost_) return;
  log_.append(records::Overhead{.start = start_, .end = now(), .tid = log_.tid()});
  log_.in_slow_path_ = false;
  ++log_.slow_paths_;
}

void note(records::Topic topic, std::int64_t value, std::string_view text) {
  if (const CurrentLog log; log) {
    log->append(records::Note{.topic = topic, .time = now(), .value = value}, text);
  }
}

}  // namespace truelap::spool
