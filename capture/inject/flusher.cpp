#include "capture/inject/flusher.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "capture/inject/buffers.h"
#include "capture/inject/libraries.h"
#include "capture/inject/outstanding.h"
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

enum class Request : std::uint8_t { none, exit, late_flush, stop };

std::array<CUpti_ActivityKind, 8> enabled_kinds;
std::size_t enabled_count = 0;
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

bool enable(CUpti_ActivityKind kind, const char* action,
            records::Topic topic = records::Topic::cupti_failed) {
  if (!succeeded(cuda.cuptiActivityEnable(kind), action, topic)) return false;
  enabled_kinds[enabled_count++] = kind;
  return true;
}

void disable_all() {
  while (enabled_count > 0) {
    const CUpti_ActivityKind kind = enabled_kinds[--enabled_count];
    if (kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL || cuda.version >= records::cupti_13_update_1)
      cuda.cuptiActivityDisable(kind);
  }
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
    if (asked == Request::none) {
      // The driver is being torn down once the process exits, so from then on CUPTI is called only on
      // request.
      if (exiting) continue;
      flush_finished();
      if (spool::now() > spool::recording_ends() && !outstanding.any()) disable_all();
      continue;
    }
    flush_everything(asked == Request::late_flush ? 0
                     : asked == Request::stop && spool::now() > spool::recording_ends()
                         ? wait_after_block
                         : wait_for_running_work);
    if (asked == Request::stop) {
      disable_all();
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

bool start_tracing() {
  const records::Control& control = *spool::process.control;
  clock_handed_back = false;
  cuda.cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  if (!succeeded(cuda.cuptiActivityRegisterTimestampCallback(trace_time), "setting the clock") ||
      !lend_buffers() || !enable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, "tracing kernels")) {
    return false;
  }
  enable(CUPTI_ACTIVITY_KIND_MEMCPY, "tracing copies");
  enable(CUPTI_ACTIVITY_KIND_MEMCPY2, "tracing copies between GPUs");
  enable(CUPTI_ACTIVITY_KIND_MEMSET, "tracing memsets");
  enable(CUPTI_ACTIVITY_KIND_OVERHEAD, "tracing overheads", records::Topic::feature_missing);
  if (!control.graph_nodes && cuda.version >= records::cupti_12_6)
    enable(CUPTI_ACTIVITY_KIND_GRAPH_TRACE, "tracing graphs");
  if (control.event_timestamps || control.graph_nodes) {
    // From 12.8 the records have stamps, and from 13 they must be asked for.
    const char* action = "asking for event timestamps, which need CUPTI 12.8";
    const CUptiResult asked = cuda.enable_event_timestamps          ? cuda.enable_event_timestamps(1)
                              : cuda.version >= records::cupti_12_8 ? CUPTI_SUCCESS
                                                                    : CUPTI_ERROR_NOT_SUPPORTED;
    if ((asked == CUPTI_SUCCESS || control.event_timestamps) &&
        succeeded(asked, action, records::Topic::feature_missing))
      enable(CUPTI_ACTIVITY_KIND_CUDA_EVENT, action, records::Topic::feature_missing);
  }
  return start_flusher();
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
  ask_flusher(Request::stop);
}

}  // namespace truelap::inject
