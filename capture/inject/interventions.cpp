#include "capture/inject/interventions.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

#include <cstdio>

#include "capture/inject/libraries.h"

namespace truelap::inject::interventions {
namespace {

using records::Trouble;

/// A thread that sleeps takes some 50 µs to wake, which a span's stop would read.
constexpr std::int64_t wakefulness = 20'000'000;
/// The host queues a thousand launches, which is all that fits, in a tenth of this.
constexpr std::int64_t longest_hold = 200'000'000;
/// A first reading may load code, which can wait for the device. More timeouts than that are the span's own.
constexpr int most_hold_timeouts = 3;

/// Reading leaves clean lines in the cache. Those of a memset would be written back inside the span.
constexpr const char* evict_source = R"(
  .version 7.0
  .target sm_70
  .address_size 64
  .visible .entry evict(.param .u64 buffer) {
    .reg .u64 %place;
    .reg .u32 %block, %thread, %word<4>;
    ld.param.u64 %place, [buffer];
    mov.u32 %block, %ctaid.x;
    mov.u32 %thread, %tid.x;
    mad.lo.u32 %thread, %block, 256, %thread;
    mad.wide.u32 %place, %thread, 16, %place;
    ld.volatile.global.v4.u32 {%word0, %word1, %word2, %word3}, [%place];
    ret;
  })";
constexpr unsigned evict_threads = 256, evict_block_bytes = evict_threads * 16, cache_multiple = 3;

struct Driver {
  decltype(&cuCtxSetCurrent) set_context;
  CUresult (*synchronise)();
  decltype(&cuMemAlloc_v2) allocate;
  decltype(&cuModuleLoadData) load;
  decltype(&cuModuleGetFunction) find;
  decltype(&cuLaunchKernel) launch;
  decltype(&cuLaunchHostFunc) launch_host_function;
} driver;

struct Context {
  std::atomic<CUcontext> handle;
  CUcontext prepared_for;
  CUdeviceptr buffer;
  unsigned blocks;
  CUfunction evict;
};
std::array<Context, 16> contexts;

struct Job {
  enum Kind : std::uint8_t { wait, evict, hold } kind;
  CUcontext context;  ///< Null: each, and wait for it.
  CUstream stream;
};

std::int64_t longest_job = 0;
sem_t asked;
Job job;
CUresult job_result = CUDA_SUCCESS;
std::atomic<bool> is_taken = false, is_done = false, gave_up = false;
std::atomic<std::uintptr_t> holds = 0, releases = 0;
std::atomic<int> hold_timeouts = 0;

CUresult evict_from(Context& context, CUstream stream) {
  if (context.prepared_for != context.handle) {
    CUdevice device = 0;
    int cache_bytes = 0;
    CUmodule module = nullptr;
    cuda.cuCtxGetDevice(&device);
    cuda.cuDeviceGetAttribute(&cache_bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, device);
    context.blocks = cache_multiple * (static_cast<unsigned>(cache_bytes) / evict_block_bytes + 1);
    CUresult result = driver.allocate(&context.buffer, std::size_t{context.blocks} * evict_block_bytes);
    if (result == CUDA_SUCCESS) result = driver.load(&module, evict_source);
    if (result == CUDA_SUCCESS) result = driver.find(&context.evict, module, "evict");
    if (result != CUDA_SUCCESS) return result;
    context.prepared_for = context.handle;
  }
  void* arguments[] = {&context.buffer};
  return driver.launch(context.evict, context.blocks, 1, 1, evict_threads, 1, 1, 0, stream, arguments,
                       nullptr);
}

void stand_in_stream(void* number) {
  const std::int64_t deadline = spool::now() + longest_hold;
  while (releases < reinterpret_cast<std::uintptr_t>(number)) {
    if (spool::now() > deadline) {
      if (hold_timeouts++ == 0)
        spool::note(records::Topic::experiment_trouble, static_cast<int>(Trouble::hold_timed_out));
      return;
    }
    sched_yield();
  }
}

CUresult carry_out(Context& context) {
  CUresult result = driver.set_context(context.handle);
  if (result == CUDA_SUCCESS && job.kind == Job::hold)  // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return driver.launch_host_function(job.stream, stand_in_stream, reinterpret_cast<void*>(++holds));
  if (result == CUDA_SUCCESS && !job.context) result = driver.synchronise();
  if (result != CUDA_SUCCESS || job.kind == Job::wait) return result;
  result = evict_from(context, job.stream);
  return result == CUDA_SUCCESS && !job.context ? driver.synchronise() : result;
}

void* serve(void*) {
  pthread_setname_np(pthread_self(), "truelap-verify");
  spool::this_thread.busy = true;  // So that none of its calls is logged.
  for (;;) {
    const std::int64_t bedtime = spool::now() + wakefulness;
    while (sem_trywait(&asked) != 0) {
      if (spool::now() > bedtime && sem_wait(&asked) == 0) break;
      sched_yield();
    }
    job_result = CUDA_SUCCESS;
    for (Context& context : contexts) {
      if (context.handle && (!job.context || job.context == context.handle) && job_result == CUDA_SUCCESS)
        job_result = carry_out(context);
    }
    is_done = true;
  }
}

void have_done(spool::ThreadLog& log, Job wanted) {
  while (!gave_up && is_taken.exchange(true)) sched_yield();
  if (gave_up) return;
  job = wanted;
  is_done = false;
  sem_post(&asked);
  const std::int64_t deadline = spool::now() + longest_job;
  while (!is_done && spool::now() < deadline) sched_yield();
  if (!is_done) {
    gave_up = true;
    return note(log, Trouble::wait_timed_out);
  }
  if (job_result != CUDA_SUCCESS) {
    char text[32];
    std::snprintf(text, sizeof text, "CUDA error %d", job_result);
    note(log, Trouble::failed, text);
  }
  is_taken = false;
}

}  // namespace

bool prepare(std::int64_t patience) {
  longest_job = patience;
  void* library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  const bool is_ready =
      bind(driver.set_context, library, "cuCtxSetCurrent") &&
      bind(driver.synchronise, library, "cuCtxSynchronize") &&
      bind(driver.allocate, library, "cuMemAlloc_v2") && bind(driver.load, library, "cuModuleLoadData") &&
      bind(driver.find, library, "cuModuleGetFunction") && bind(driver.launch, library, "cuLaunchKernel") &&
      bind(driver.launch_host_function, library, "cuLaunchHostFunc") && sem_init(&asked, 0, 0) == 0 &&
      spool::start_thread(serve);
  if (!is_ready)
    spool::note(records::Topic::experiment_trouble, static_cast<int>(Trouble::failed),
                "its thread did not start");
  return is_ready;
}

void use(CUcontext context) {
  for (Context& known : contexts) {
    CUcontext handle = known.handle;
    if (handle == context ||
        (!handle && (known.handle.compare_exchange_strong(handle, context) || handle == context)))
      return;
  }
}

void forget_contexts() {
  for (Context& context : contexts) context.handle = context.prepared_for = nullptr;
}

void wait(spool::ThreadLog& log) {
  have_done(log, {Job::wait});
}

void evict(spool::ThreadLog& log, const StreamArgument* stream) {
  // Another thread cannot name this one's own stream.
  const bool can_queue = stream && stream->stream != CU_STREAM_PER_THREAD;
  have_done(log, can_queue ? Job{Job::evict, stream->context, stream->stream} : Job{Job::evict});
}

void hold(spool::ThreadLog& log, const StreamArgument& stream) {
  if (stream.stream == CU_STREAM_PER_THREAD)
    return note(log, Trouble::failed, "a per-thread stream cannot be held");
  if (hold_timeouts < most_hold_timeouts) have_done(log, {Job::hold, stream.context, stream.stream});
}

bool release() {
  const std::uintptr_t latest = holds;
  return releases.exchange(latest) < latest;
}

void note(spool::ThreadLog& log, Trouble trouble, std::string_view text) {
  static std::atomic<unsigned> noted = 0;
  const unsigned bit = 1U << static_cast<int>(trouble);
  if ((noted.fetch_or(bit) & bit) != 0) return;
  log.append(records::Note{.topic = records::Topic::experiment_trouble,
                           .time = spool::now(),
                           .value = static_cast<int>(trouble)},
             text);
}

}  // namespace truelap::inject::interventions
