#include "capture/inject/flusher.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "capture/inject/buffers.h"
#include "capture/inject/kinds.h"
#include "capture/inject/libraries.h"
#include "capture/inject/outstanding.h"
#include "capture/inject/resting.h"
#include "capture/spool/thread_log.h"

namespace truelap::inject {
namespace {

constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t flush_period = 100 * millisecond;
// A program that never waits for its last kernel is just the kind that Truelap is for.
constexpr std::int64_t wait_for_running_work = 1000 * millisecond;
// One that records a block of itself has asked for a verdict, and is not in a hurry to end.
constexpr std::int64_t wait_after_block = 8000 * millisecond;
constexpr std::int64_t wait_for_flusher = 10'000 * millisecond;

enum class Request : std::uint8_t { none, review, exit, late_flush, give_way, end_block };

pid_t tracing_process = 0;
sem_t wake_flusher;
std::atomic<Request> request = Request::none;
std::atomic<bool> flusher_runs = false;
std::atomic<bool> exiting = false;
std::atomic<bool> clock_handed_back = false;

/// CUPTI cannot forget a clock, so once the program has taken it over this one acts as CUPTI's own.
std::uint64_t trace_time() {
  timespec time;
  spool::process.read_clock(
      clock_handed_back.load(std::memory_order_relaxed) ? CLOCK_REALTIME : CLOCK_MONOTONIC_RAW, &time);
  return spool::nanoseconds(time);
}

void nap() {
  const timespec length{.tv_nsec = millisecond};
  nanosleep(&length, nullptr);
}

void flush_finished() {
  cuda.cuptiActivityFlushAll(0);
  save_withheld_operations();
}

void flush_everything(std::int64_t patience) {
  const std::int64_t deadline = spool::now() + patience;
  for (flush_finished(); outstanding.any() && spool::now() < deadline; flush_finished()) nap();
  const bool unfinished = outstanding.any();
  cuda.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  spool::note(records::Topic::finished, unfinished);
}

std::int64_t patience_for(Request asked) {
  if (asked == Request::late_flush) return 0;
  return asked == Request::end_block ? wait_after_block : wait_for_running_work;
}

void wait_one_period() {
  timespec deadline;
  spool::process.read_clock(CLOCK_MONOTONIC, &deadline);
  const std::int64_t end = spool::nanoseconds(deadline) + flush_period;
  deadline = {end / 1'000'000'000, end % 1'000'000'000};
  sem_clockwait(&wake_flusher, CLOCK_MONOTONIC, &deadline);
}

void* run_flusher(void*) {
  pthread_setname_np(pthread_self(), "truelap");
  for (;;) {
    wait_one_period();
    const Request asked = request;
    if (asked == Request::none || asked == Request::review) {
      // The driver is being torn down once the process exits, so from then on CUPTI is only flushed, on
      // request.
      if (!exiting && asked == Request::none) flush_finished();
      if (!exiting) review_rest();
      if (asked == Request::none) continue;
    } else {
      flush_everything(patience_for(asked));
    }
    if (asked >= Request::give_way) {
      disable_kinds(wait_for_running_work);
      cuda.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
      clock_handed_back = true;
      flusher_runs = false;
      return nullptr;
    }
    request = Request::none;
  }
}

void ask_flusher(Request wanted) {
  // A child of vfork shares this memory but has no flusher.
  if (!flusher_runs || getpid() != tracing_process) return;
  const std::int64_t deadline = spool::now() + wait_for_flusher;
  const auto in_time = [deadline] { return flusher_runs && spool::now() < deadline; };
  for (Request idle = Request::none; !request.compare_exchange_strong(idle, wanted); idle = Request::none) {
    if (!in_time()) return;
    nap();
  }
  sem_post(&wake_flusher);
  while (request != Request::none && in_time()) nap();
}

bool start_flusher() {
  tracing_process = getpid();
  sem_init(&wake_flusher, 0, 0);
  request = Request::none;
  flusher_runs = true;
  if (spool::start_thread(run_flusher)) return true;
  flusher_runs = false;
  return succeeded(CUPTI_ERROR_OUT_OF_MEMORY, "starting a thread");
}

}  // namespace

bool start_tracing(bool is_late) {
  clock_handed_back = false;
  cuda.cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  return succeeded(cuda.cuptiActivityRegisterTimestampCallback(trace_time), "setting the clock") &&
         lend_buffers() && start_or_rest(is_late) && start_flusher();
}

bool ask_for_review() {
  const spool::Unnoticed unnoticed;
  ask_flusher(Request::review);
  return flusher_runs && getpid() == tracing_process;
}

void flush_for_exit() {
  if (getpid() != tracing_process) return;
  exiting = true;
  ask_flusher(Request::exit);
}

void flush_if_exiting() {
  if (exiting.load(std::memory_order_relaxed)) ask_flusher(Request::late_flush);
}

void stop_tracing() {
  ask_flusher(spool::now() > spool::recording_ends() ? Request::end_block : Request::give_way);
}

}  // namespace truelap::inject
