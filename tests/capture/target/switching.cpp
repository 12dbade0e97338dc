#include "tests/capture/target/switching.h"

#include <cudaProfiler.h>
#include <cupti.h>
#include <dlfcn.h>

#include <chrono>
#include <cstring>
#include <thread>

#include "tests/capture/target/gpu.h"

#undef cuMemPrefetchAsync
// CUDA 13's header has only the second version.
// NOLINTNEXTLINE(readability-identifier-naming,readability-redundant-declaration)
extern "C" CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);

namespace truelap::target {
namespace {

using namespace std::chrono_literals;

CUgraphExec launch_new_graph(const Gpu& gpu, CUstream stream) {
  CUgraph graph = nullptr;
  CUgraphExec instance = nullptr;
  check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  gpu.spin(1000, stream);
  check(cuStreamEndCapture(stream, &graph));
  check(cuGraphInstantiateWithFlags(&instance, graph, 0));
  check(cuGraphLaunch(instance, stream));
  check(cuCtxSynchronize());
  return instance;
}

}  // namespace

void make_a_late_graph(std::string_view after) {
  const Gpu gpu;
  CUstream stream = new_stream();
  launch_new_graph(gpu, stream);
  if (after == "subscribe") {
    CUpti_SubscriberHandle subscriber = nullptr;
    cuptiSubscribe(
        &subscriber, [](void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) {}, nullptr);
  } else {
    std::this_thread::sleep_for(after == "wait" ? 1300ms : 300ms);
  }
  launch_new_graph(gpu, stream);
}

void work_round_ranges(bool with_graphs) {
  const Gpu gpu;
  auto* const is_tracing = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "double_is_tracing"));
  const auto await_rest = [&](std::chrono::milliseconds longest) {
    const int slack = is_tracing ? 4 : 1;
    for (auto waited = 0ms; waited < slack * longest && (!is_tracing || is_tracing() % 2 != 0);
         waited += 10ms)
      std::this_thread::sleep_for(10ms);
    std::this_thread::sleep_for(50ms);
    gpu.spin_and_wait(100);
    std::printf("%d 0\n", is_tracing ? is_tracing() : -1);
  };
  CUstream stream = new_stream();
  await_rest(100ms);
  CUgraphExec instance = with_graphs ? launch_new_graph(gpu, stream) : nullptr;
  gpu.spin_and_wait(5);
  for (int range = 0; range < 2; ++range) {
    check(cuProfilerStart());
    if (instance) check(cuGraphLaunch(instance, stream));
    gpu.spin_and_wait(2);
    gpu.spin(range == 0 ? 1'200'000'000 : 1000);  // It outlasts the time after which tracing would rest.
    check(cuProfilerStop());
    gpu.spin_and_wait(5);
    if (range == 0) await_rest(400ms);
    if (with_graphs) instance = launch_new_graph(gpu, stream);
    gpu.spin_and_wait(5);
  }
}

void work_through_ranges() {
  const Gpu gpu;
  const auto work = [&gpu](const std::stop_token& stop, std::int64_t length) {
    check(cuCtxSetCurrent(gpu.context));
    for (CUstream stream = new_stream(); !stop.stop_requested(); check(cuStreamSynchronize(stream)))
      gpu.spin(length, stream);
  };
  const std::jthread mostly_launching(work, 10'000), mostly_waiting(work, 5'000'000);
  for (int range = 0; range < 3; ++range) {
    std::this_thread::sleep_for(range == 0 ? 100ms : 1300ms);
    check(cuProfilerStart());
    gpu.spin_and_wait(1, 20'000'000);
    check(cuProfilerStop());
  }
}

void use_managed_memory() {
  const Gpu gpu;
  CUmodule module = nullptr;
  CUfunction touch = nullptr;
  check(cuModuleLoadData(&module, R"(
    .version 7.0
    .target sm_70
    .address_size 64
    .visible .entry touch(.param .u64 unused, .param .u64 pages) {
      .reg .u64 %at, %end;
      .reg .pred %more;
      ld.param.u64 %at, [pages];
      add.u64 %end, %at, 33554432;
    again:
      st.global.u64 [%at], %end;
      add.u64 %at, %at, 65536;
      setp.lt.u64 %more, %at, %end;
      @%more bra again;
      ret;
    })"));
  check(cuModuleGetFunction(&touch, module, "touch"));
  constexpr std::size_t bytes = 32 << 20;
  const bool is_double = dlsym(RTLD_DEFAULT, "double_is_tracing") != nullptr;
  const auto allocate = [is_double] {
    CUdeviceptr pages = 0;
    check(cuMemAllocManaged(&pages, bytes, CU_MEM_ATTACH_GLOBAL));
    if (!is_double)
      std::memset(reinterpret_cast<void*>(pages), 1, bytes);  // NOLINT(performance-no-int-to-ptr)
    return pages;
  };
  CUdeviceptr faulted = allocate(), prefetched = allocate();
  CUevent start = new_event(), stop = new_event();
  float milliseconds = 0;
  gpu.spin_and_wait(1);
  for (int round = 0; round < 5; ++round) {
    std::int64_t length = 100'000;
    void* arguments[] = {&length, &faulted};
    check(cuEventRecord(start, nullptr));
    check(cuLaunchKernel(touch, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
    check(cuEventRecord(stop, nullptr));
    check(cuEventSynchronize(stop));
    check(cuEventElapsedTime(&milliseconds, start, stop));
  }
  check(cuEventRecord(start, nullptr));
  check(cuMemPrefetchAsync(prefetched, bytes, 0, nullptr));
  check(cuEventRecord(stop, nullptr));
  check(cuEventSynchronize(stop));
  check(cuEventElapsedTime(&milliseconds, start, stop));
  check(cuCtxSynchronize());
}

}  // namespace truelap::target
