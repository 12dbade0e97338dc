#include "capture/spool/sampler.h"

#include <pthread.h>

#include <cerrno>
#include <cstdlib>

#include "capture/spool/native_sample.h"
#include "capture/spool/remote_python.h"

namespace truelap::spool {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;
constexpr long period_ns = 1'000'000;
/// After this many periods with no CUDA call, a tenth of the samples say as much.
constexpr int periods_until_quiet = 1000, quiet_factor = 10;

struct Sampled {
  std::atomic<std::int32_t> tid;
  std::atomic<const char*> state;
  std::int64_t cpu;  ///< At its last sample. Only the sampler uses it.
};
/// Threads beyond these are not sampled until others end.
constinit std::array<Sampled, 32> threads{};
constinit python::RemotePython interpreter{};
constinit std::atomic<bool> is_sampling = false;

/// Nothing once the thread has ended.
std::optional<std::int64_t> cpu_time_of(std::int32_t tid) {
  constexpr int thread_scheduler_clock =
      6;  // As pthread_getcpuclockid() forms it, which needs a live pthread_t.
  timespec time{};
  if (process.read_clock(~tid * 8 + thread_scheduler_clock, &time) != 0) return std::nullopt;
  return nanoseconds(time);
}

void sample(Sampled& thread, ThreadLog& log) {
  const std::int32_t tid = thread.tid.load(relaxed);
  const char* state = thread.state.load(relaxed);
  if (tid == 0) return;
  const std::optional<std::int64_t> cpu = cpu_time_of(tid);
  if (!cpu) {
    thread.state = nullptr;
    thread.cpu = 0;
    thread.tid = 0;
    return;
  }
  if (!python::layout) return ask_for_sample(tid);
  if (!state) return;
  const std::int64_t time = now();
  const std::uint32_t level = interpreter.stack_of(state, log);
  if (level == 0) return;
  const std::int64_t before = std::exchange(thread.cpu, *cpu);
  log.append(records::Sample{.level = level,
                             .time = time,
                             .cpu = before == 0 ? 0 : *cpu - before,
                             .tid = tid,
                             .collecting = interpreter.is_collecting(state)});
}

void* run_sampler(void*) {
  pthread_setname_np(pthread_self(), "truelap-sample");
  char probe = 0;
  if (python::layout && !python::copy_from(process.folder, &probe, 1)) {
    note(records::Topic::sampling_refused, errno);
    return nullptr;
  }
  const std::uint32_t run = process.run;
  for (Sampled& thread : threads) thread.cpu = 0;
  std::uint32_t latest_call = 0;
  for (int quiet = 0; now() < recording_ends(); quiet = std::min(quiet + 1, periods_until_quiet)) {
    if (const std::uint32_t call = process.latest_call.load(relaxed);
        std::exchange(latest_call, call) != call)
      quiet = 0;
    const timespec period{.tv_nsec = quiet == periods_until_quiet ? quiet_factor * period_ns : period_ns};
    nanosleep(&period, nullptr);
    if (process.run != run) break;
    const CurrentLog log;
    if (!log) break;
    if (!recording()) continue;
    for (Sampled& thread : threads) sample(thread, *log);
  }
  return nullptr;
}

}  // namespace

void start_sampling() {
  if (std::getenv(records::no_sampling_variable)) return;
  if (!python::layout) {
    if (!std::getenv(records::native_sampling_variable)) return;
    if (!prepare_native_samples()) return note(records::Topic::sampling_refused);
  }
  is_sampling = start_thread(run_sampler);
}

void sample_this_thread(std::int32_t tid) {
  if (!is_sampling.load(relaxed)) return;
  const char* state = python::thread_state();
  for (Sampled& thread : threads) {
    if (thread.tid.load(relaxed) != tid) continue;
    // A native thread gets a new state each time that it enters Python.
    if (thread.state.load(relaxed) != state) thread.state = state;
    return;
  }
  for (Sampled& thread : threads) {
    if (std::int32_t none = 0;
        thread.tid.load(relaxed) != 0 || !thread.tid.compare_exchange_strong(none, tid))
      continue;
    thread.state = state;
    return;
  }
}

}  // namespace truelap::spool
