// The part of the driver API that tests/capture/target uses. Every kernel runs for as many nanoseconds as its
// first argument says. As with CUPTI 13.0, a thread's calls have one correlation once a callback was switched
// off in the middle of one; with DOUBLE_STUCK, from the start. With DOUBLE_FAILS a wait for a stream or the
// device reports a failed launch.

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/capture/double/double.h"

struct CUevent_st {
  bool in_use = false;
  unsigned flags = 0;
  std::int64_t time = 0;
};
struct CUgraph_st {
  std::vector<std::int64_t> kernels;
  bool was_seen = false;  ///< Kernels were being traced when it was instantiated.
};

namespace truelap::test_double {

Tool tool;

std::int64_t now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_RAW, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

namespace {

constexpr std::int64_t launch_latency = 4000;

std::mutex gpu;
std::array<CUstream_st, 64> streams{{{.number = 7}}};
std::atomic<std::uint32_t> stream_count = 1;
std::array<CUevent_st, 64> events;
std::atomic<std::uint32_t> last_correlation = 0;
thread_local std::uint32_t correlation = 0;
int the_context = 0;

CUstream new_stream(unsigned flags) {
  const std::lock_guard lock(gpu);
  const std::uint32_t index = stream_count++;
  return &(streams.at(index) = {.number = 12 + index, .flags = flags});
}

template <class Parameters, class Body>
CUresult reported(const char* name, const Parameters& parameters, Body body) {
  CUresult result = CUDA_SUCCESS;
  thread_local bool is_stuck = std::getenv("DOUBLE_STUCK") != nullptr;
  std::uint64_t scratch = 0;
  CUpti_CallbackData data{.callbackSite = CUPTI_API_ENTER,
                          .functionName = name,
                          .functionParams = &parameters,
                          .functionReturnValue = &result,
                          .context = reinterpret_cast<CUcontext>(&the_context),
                          .contextUid = 1,
                          .correlationData = &scratch,
                          .correlationId = correlation = is_stuck ? 1 : ++last_correlation};
  const auto report = [&] {
    const auto on_call = tool.on_call.load();
    return on_call ? on_call(name, data) : false;
  };
  const bool was_entered = report(), is_launch = std::string_view(name).starts_with("cuLaunchKernel");
  tool.launching += is_launch;
  // With DOUBLE_SLOW_LAUNCH a thread that keeps launching is nearly always inside one.
  static const char* const delay = std::getenv("DOUBLE_SLOW_LAUNCH");
  if (is_launch && delay) std::this_thread::sleep_for(std::chrono::microseconds(std::stoi(delay)));
  if constexpr (std::is_void_v<decltype(body())>) {
    body();
  } else {
    result = body();
  }
  tool.launching -= is_launch;
  data.callbackSite = CUPTI_API_EXIT;
  const bool was_left = report();
  is_stuck |= was_entered && !was_left;
  return result;
}

void run(CUstream_st& stream, CUpti_ActivityKind kind, std::int64_t length, std::uint64_t bytes = 0) {
  std::unique_lock lock(gpu);
  const std::int64_t start = std::max(stream.holds > 0 ? 0 : now() + launch_latency, stream.busy_until);
  stream.busy_until = start + length;
  lock.unlock();
  if (const auto report = tool.on_operation.load()) {
    report({kind, correlation, stream.number, start, start + length, bytes});
  }
}

std::int64_t end_of(const CUstream_st& stream) {
  const std::lock_guard lock(gpu);
  return stream.busy_until;
}

CUresult result_of_waiting() {
  return std::getenv("DOUBLE_FAILS") ? CUDA_ERROR_LAUNCH_FAILED : CUDA_SUCCESS;
}

/// Like the real driver, it polls the clock.
void wait_until(std::int64_t time) {
  while (now() < time - 2'000'000) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  while (now() < time + 1000) {
  }
}

/// Of managed memory, by address. They move at ten bytes a nanosecond.
std::map<CUdeviceptr, std::size_t> pages_on_host;

/// Returns how long it takes.
std::int64_t migrate(CUstream_st& stream, CUdeviceptr address, bool is_prefetch) {
  const auto pages = pages_on_host.extract(address);
  if (!pages) return 0;
  const std::int64_t start = std::max(now() + 2 * launch_latency, end_of(stream));
  const auto length = static_cast<std::int64_t>(pages.mapped() / 10);
  if (const auto report = tool.on_operation.load())
    report({CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER, 0, 0, start, start + length, pages.mapped(), address,
            is_prefetch});
  if (is_prefetch) stream.busy_until = start + length;
  return length;
}

/// A kernel with many blocks empties the cache, and the next one then takes twice as long. One of 32 threads
/// touches the memory that its second argument points to.
CUresult launch(CUstream_st& stream, unsigned blocks, unsigned threads, void** arguments) {
  static std::atomic<bool> is_cold = false;
  if (threads > 1024) return CUDA_ERROR_INVALID_VALUE;
  const std::int64_t length =
      *static_cast<const std::int64_t*>(arguments[0]) * (is_cold.exchange(blocks > 4096) ? 2 : 1) +
      (threads == 32 ? migrate(stream, *static_cast<const CUdeviceptr*>(arguments[1]), false) : 0);
  if (stream.capture) {
    stream.capture->kernels.push_back(length);
  } else {
    run(stream, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, length + 100);
  }
  return CUDA_SUCCESS;
}

template <class Value>
CUresult answer(Value* place, std::type_identity_t<Value> value) {
  *place = value;
  return CUDA_SUCCESS;
}

}  // namespace

CUstream_st& stream_of(CUstream stream, bool per_thread) {
  if (stream == CU_STREAM_PER_THREAD || (!stream && per_thread)) {
    thread_local CUstream own = new_stream(0);
    return *own;
  }
  return !stream || stream == CU_STREAM_LEGACY ? streams[0] : *stream;
}

}  // namespace truelap::test_double

using namespace truelap::test_double;

extern "C" {

CUresult cuInit(unsigned) {
  const char* path = std::getenv("CUDA_INJECTION64_PATH");
  if (void* library = path ? dlopen(path, RTLD_NOW) : nullptr) {
    reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
  }
  return CUDA_SUCCESS;
}

// clang-format off
CUresult cuDriverGetVersion(int* version) { return answer(version, 13000); }
CUresult cuCtxGetDevice(CUdevice* device) { return answer(device, 0); }
CUresult cuCtxSynchronize_v2(CUcontext) { return cuCtxSynchronize(); }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice) { return answer(uuid, CUuuid{{1, 2}}); }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule, const char*) { return answer(function, nullptr); }
CUresult cuStreamCreate(CUstream* stream, unsigned flags) { return answer(stream, new_stream(flags)); }
CUresult cuGraphNodeGetType(CUgraphNode, CUgraphNodeType* type) { return answer(type, CU_GRAPH_NODE_TYPE_KERNEL); }
CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode, CUevent*) { return CUDA_ERROR_INVALID_VALUE; }
CUresult cuStreamGetCtx(CUstream, CUcontext*) { return CUDA_SUCCESS; }
CUresult cuGraphCreate(CUgraph* graph, unsigned) { return answer(graph, new CUgraph_st); }
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode*, size_t* count) { return answer(count, graph->kernels.size()); }
CUresult cuProfilerStart() { return reported(__func__, 0, [] {}); }
CUresult cuProfilerStop() { return reported(__func__, 0, [] {}); }

CUresult cuMemFree_v2(CUdeviceptr address) { return reported(__func__, address, [] {}); }
CUresult cuModuleLoadData(CUmodule*, const void*) { return reported(__func__, 0, [] {}); }
CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice) { return reported(__func__, 0, [] {}); }
CUresult cuEventDestroy_v2(CUevent event) { return answer(event, {}); }
// clang-format on

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice) {
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return answer(value, 1'000'000);
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return answer(value, 4000);
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return answer(value, 8 << 20);
    default: return answer(value, 4);
  }
}

CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t bytes) {
  static std::atomic<CUdeviceptr> last = 0;
  return reported(__func__, cuMemAlloc_v2_params{address, bytes}, [&] { *address = ++last; });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned) {
  static CUdeviceptr last = 0;
  return reported(__func__, cuMemAllocManaged_params{address, bytes},
                  [&] { pages_on_host[*address = last += CUdeviceptr{1} << 40] = bytes; });
}

#undef cuMemPrefetchAsync
CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUdevice device, CUstream stream) {
  return reported(__func__, cuMemPrefetchAsync_params{address, bytes, device, stream},
                  [&] { migrate(stream_of(stream), address, true); });
}

/// What follows in the stream runs back to back, as if it had all been queued before the function returned.
CUresult cuLaunchHostFunc(CUstream handle, CUhostFn function, void* data) {
  CUstream_st& stream = stream_of(handle);
  const std::lock_guard holding(gpu);
  stream.busy_until = std::max(now(), stream.busy_until);
  ++stream.holds;
  std::thread([&stream, function, data] {
    function(data);
    const std::lock_guard lock(gpu);
    --stream.holds;
  }).detach();
  return CUDA_SUCCESS;
}

CUresult cuStreamGetFlags(CUstream stream, unsigned* flags) {
  if (stream->capture) std::abort();  // With the real driver, such queries invalidate the capture.
  return answer(flags, stream->flags);
}

CUresult cuDeviceGetName(char* name, int size, CUdevice) {
  std::strncpy(name, "Test double", size);
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return answer(status,
                stream_of(stream).capture ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuLaunchKernel(CUfunction, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
                        unsigned, CUstream stream, void** arguments, void**) {
  return reported(__func__, cuLaunchKernel_params{.hStream = stream},
                  [&] { return launch(stream_of(stream), blocks, threads, arguments); });
}

CUresult cuLaunchKernelEx_ptsz(const CUlaunchConfig* config, CUfunction, void** arguments, void**) {
  return reported(__func__, cuLaunchKernelEx_ptsz_params{.config = config}, [&] {
    return launch(stream_of(config->hStream, true), config->gridDimX, config->blockDimX, arguments);
  });
}

CUresult cuMemsetD8Async(CUdeviceptr, unsigned char, size_t bytes, CUstream stream) {
  return reported(__func__, cuMemsetD8Async_params{.hStream = stream},
                  [&] { run(stream_of(stream), CUPTI_ACTIVITY_KIND_MEMSET, 1000, bytes); });
}

CUresult cuMemcpyDtoH_v2(void*, CUdeviceptr, size_t bytes) {
  return reported(__func__, 0, [&] {
    if (bytes > 0) run(streams[0], CUPTI_ACTIVITY_KIND_MEMCPY, 2000, bytes);
    wait_until(end_of(streams[0]));
  });
}

CUresult cuCtxSynchronize() {
  return reported(__func__, 0, [] {
    for (std::uint32_t index = 0; index < stream_count; ++index) wait_until(end_of(streams[index]));
    return result_of_waiting();
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return reported(__func__, stream, [&] {
    wait_until(end_of(stream_of(stream)));
    return result_of_waiting();
  });
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return reported(__func__, cuEventCreate_params{event, flags}, [&] {
    for (*event = events.data(); (*event)->in_use;) ++*event;  // Handles are reused.
    **event = {.in_use = true, .flags = flags};
  });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return reported(__func__, cuEventRecord_params{event, stream}, [&] {
    const CUstream_st& in = stream_of(stream);
    const std::lock_guard lock(gpu);
    event->time = std::max(in.holds > 0 ? 0 : now() + launch_latency / 2, in.busy_until);
  });
}

CUresult cuEventSynchronize(CUevent event) {
  return reported(__func__, event, [&] { wait_until(event->time); });
}

CUresult cuEventQuery(CUevent event) {
  return reported(__func__, event, [&] { return now() < event->time ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS; });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  return reported(__func__, cuStreamWaitEvent_params{stream, event}, [&] {
    stream_of(stream).busy_until = std::max(stream_of(stream).busy_until, event->time);
  });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent stop) {
  return reported("cuEventElapsedTime", cuEventElapsedTime_params{milliseconds, start, stop}, [&] {
    if (start->time == 0 || stop->time == 0 || (start->flags | stop->flags) & CU_EVENT_DISABLE_TIMING) {
      return CUDA_ERROR_INVALID_HANDLE;
    }
    if (now() < stop->time) return CUDA_ERROR_NOT_READY;
    return answer(milliseconds, static_cast<float>(stop->time - start->time) / 1e6F);
  });
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode) {
  return reported(__func__, 0, [&] { stream->capture = new CUgraph_st; });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return reported(__func__, 0, [&] { *graph = std::exchange(stream->capture, nullptr); });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* exec, CUgraph graph, unsigned long long) {
  return reported(__func__, cuGraphInstantiateWithFlags_params{exec, graph}, [&] {
    graph->was_seen = tool.traces_kernels;
    *exec = reinterpret_cast<CUgraphExec>(graph);
  });
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
  return reported(__func__, cuGraphLaunch_params{exec, stream}, [&] {
    // As with the real CUPTI.
    if (tool.has_traced_whole_graphs && !reinterpret_cast<CUgraph>(exec)->was_seen) std::abort();
    std::int64_t whole = 0;
    for (const std::int64_t length : reinterpret_cast<CUgraph>(exec)->kernels) {
      if (tool.splits_graphs) run(stream_of(stream), CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, length);
      whole += length;
    }
    if (!tool.splits_graphs && whole > 0) run(stream_of(stream), CUPTI_ACTIVITY_KIND_GRAPH_TRACE, whole);
  });
}

}  // extern "C"
