#pragma once

#include <array>
#include <cstring>
#include <string_view>

#include <utility>
#include "capture/spool/id_map.h"
#include "capture/spool/log_file.h"
#include "capture/spool/own_stack.h"
#include "capture/spool/stack_cache.h"
#include "core/records/records.h"

namespace truelap::spool {

/// Everything that one thread records, and what it has defined so far. It lives in zeroed pages of its own,
/// because the target's allocator may be the one reading the clock.
class TRUELAP_EXPORT ThreadLog {
 public:
  template <class Record>
  void append(Record record, std::string_view tail = {}) {
    record.tag.tail = static_cast<std::uint16_t>(std::min<std::size_t>(tail.size(), records::longest_tail));
    const std::uint32_t size = sizeof record + records::padded(record.tag.tail);
    if (!file_.has_room(size) && !make_room()) return;
    std::memcpy(file_.end(), &record, sizeof record);
    if (!tail.empty()) std::memcpy(file_.end() + sizeof record, tail.data(), record.tag.tail);
    file_.commit(size);
  }

  /// For what a loop may repeat without end. Between two CUDA calls of the process, the first few records
  /// with one key are kept, and so is the last, which each new one replaces.
  template <class Record>
  void append_polled(std::uint64_t key, Record record) {
    Poll& poll = poll_of(key);
    std::byte* last = ++poll.count > kept_polls ? file_.at(poll.position) : nullptr;
    if (!last || file_.failed()) {
      append(record);
      poll.position = file_.position() - sizeof record;
      return;
    }
    if constexpr (requires { record.skipped; }) {
      Record replaced;
      std::memcpy(&replaced, last, sizeof replaced);
      record.skipped = replaced.skipped + (replaced.skipped != UINT32_MAX);
    }
    std::memcpy(last, &record, sizeof record);
  }

  /// The id under which this log defined `key`, or 0.
  std::uint32_t known(std::uint64_t key) { return ids_.find(key); }
  /// A new id for `key`. The caller appends its definition.
  std::uint32_t define(std::uint64_t key) {
    ids_.set(key, ++last_id_);
    return last_id_;
  }

  /// The id of the caller's stack, Python frames included.
  std::uint32_t site() { return reader(false).site; }

  struct Reader {
    std::uint32_t site = 0;
    bool is_python_timer = false;  ///< A function of Python's `time` module is on the stack.
  };

  /// The same for a clock read. If `may_be_deadline`, the interpreter made it, and the site is 0 if that was
  /// for its own use.
  Reader reader(bool may_be_deadline);

  /// Of the caller's stack. It is the same in every run of one build, wherever its libraries are loaded.
  std::uint64_t fingerprint();
  void note_visit(std::uint32_t site, Visit visit) {
    if (visit.fingerprint == 0 || site == 0) return;
    const std::uint64_t key = key_of(Key::fingerprint, site, visit.fingerprint);
    if (known(key) != 0) return;
    define(key);
    append(records::Fingerprint{.site = site, .value = visit.fingerprint, .roles = visit.roles});
  }

  std::uint64_t task() const { return task_; }
  void set_task(std::uint64_t task) {
    if (std::exchange(task_, task) == task) return;
    has_tasks_ = true;
    append(records::Task{.task = task});
  }
  /// Once a coroutine has read a clock or recorded an event, each call has to say whose it is.
  bool has_tasks() const { return has_tasks_; }

  /// True once.
  bool is_first_launch() { return !std::exchange(has_launched_, true); }

  /// Whether work was submitted since the thread's last clock read. If so, the next one probably stops a
  /// stopwatch; if not, it probably starts one.
  bool work_was_submitted() const {
    return has_read_clock_ && process.latest_submission.load(std::memory_order_relaxed) != seen_submission_;
  }
  void note_clock_read() {
    // The runtime reads a clock as it starts, and a stopwatch that old is too long to care.
    has_read_clock_ = process.latest_call.load(std::memory_order_relaxed) != 0;
    seen_submission_ = process.latest_submission.load(std::memory_order_relaxed);
  }

  /// Changes with each SlowPath.
  std::uint32_t slow_paths() const { return slow_paths_; }

  OwnStack& own_stack() { return own_stack_; }
  std::int32_t tid() const { return file_.tid(); }

  static bool prepare_process();
  /// Lets go of the calling thread's log, which is its parent's or an earlier run's.
  static void forget();

 private:
  friend class CurrentLog;
  friend class SlowPath;

  struct Poll {
    std::uint64_t key;
    std::uint64_t position;
    std::uint32_t after_call;
    std::uint32_t count;
  };
  static constexpr std::uint32_t kept_polls = 8;

  Poll& poll_of(std::uint64_t key) {
    const std::uint32_t latest = process.latest_call.load(std::memory_order_relaxed);
    Poll* poll = &polls_[key % polls_.size()];
    for (std::uint64_t probe = 1; probe < 8; ++probe) {
      if (poll->key == key || poll->count == 0 || poll->after_call != latest) break;
      poll = &polls_[(key + probe) % polls_.size()];
    }
    if (poll->key != key || poll->after_call != latest) *poll = {.key = key, .after_call = latest};
    return *poll;
  }

  static ThreadLog* create();
  static void end_thread(void* log);
  bool make_room();

  LogFile file_;
  std::uint32_t last_id_;
  std::uint32_t seen_submission_;
  std::uint64_t task_;
  std::uint32_t slow_paths_;
  bool has_tasks_;
  bool has_launched_;
  bool has_read_clock_;
  bool in_slow_path_;
  IdMap ids_;
  std::array<Poll, 256> polls_;
  OwnStack own_stack_;
  StackCache stacks_;  // Last: its pages are touched only as it fills.
};

struct ThreadState {
  ThreadLog* log;
  std::uint32_t run;  ///< That `log` and `failed` are of.
  bool busy;
  bool failed;
};
// The general model calls malloc on a thread's first access.
TRUELAP_EXPORT extern __thread ThreadState this_thread [[gnu::tls_model("initial-exec")]];

/// Borrows the calling thread's log. It is empty if the thread has none, or is inside the recorder already:
/// in a signal handler, or in a function that the recorder called.
class CurrentLog {
 public:
  CurrentLog() {
    if (this_thread.busy) return;
    this_thread.busy = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const bool is_current = this_thread.log && this_thread.run == process.run.load(std::memory_order_relaxed);
    log_ = is_current ? this_thread.log : ThreadLog::create();
    this_thread.busy = log_ != nullptr;
  }
  ~CurrentLog() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (log_) this_thread.busy = false;
  }
  CurrentLog(const CurrentLog&) = delete;
  CurrentLog& operator=(const CurrentLog&) = delete;

  explicit operator bool() const { return log_ != nullptr; }
  ThreadLog* operator->() const { return log_; }
  ThreadLog& operator*() const { return *log_; }

 private:
  ThreadLog* log_ = nullptr;
};

/// Keeps errno and holds off thread cancellation, which the function that the target called would not cause.
class TRUELAP_EXPORT Unnoticed {
 public:
  Unnoticed();
  ~Unnoticed();
  Unnoticed(const Unnoticed&) = delete;
  Unnoticed& operator=(const Unnoticed&) = delete;

 private:
  int errno_;
  int cancel_state_ = 0;
};

/// Work that takes microseconds. Its span is logged, so that the ledger can charge it to the tracer.
class TRUELAP_EXPORT SlowPath {
 public:
  explicit SlowPath(ThreadLog& log, std::int64_t start = now());
  ~SlowPath();

 private:
  Unnoticed unnoticed_;
  ThreadLog& log_;
  std::int64_t start_;
  bool outermost_;
};

TRUELAP_EXPORT void note(records::Topic topic, std::int64_t value = 0, std::string_view text = {});

}  // namespace truelap::spool
