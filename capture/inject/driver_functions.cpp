#include "capture/inject/driver_functions.h"

#include <cupti.h>

#include <cstddef>
#include <string_view>

namespace truelap::inject {
namespace {

using Kind = records::CallKind;
constexpr int no_stream = DriverFunction::no_argument;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ON_STREAM(name, kind)                           \
  DriverFunction {                                      \
#name, Kind::kind, offsetof(name##_params, hStream) \
  }
// NOLINTEND(bugprone-macro-parentheses)

constexpr DriverFunction with_effect(const char* name, Effect effect, records::CallKind kind = Kind::other) {
  return {.name = name, .kind = kind, .effect = effect};
}

using Memory = records::MemoryKind;

constexpr DriverFunction on_memory(const char* name, Memory memory, int stream = no_stream) {
  return {.name = name,
          .kind = memory == Memory::freed ? Kind::free : Kind::allocate,
          .stream = stream,
          .effect = memory == Memory::managed ? Effect::manages_memory : Effect::none,
          .memory = memory};
}

// A name with a version matches that version only, and must come before the same name without one.
constexpr DriverFunction followed[] = {
    ON_STREAM(cuLaunchKernel, launch),
    ON_STREAM(cuLaunchCooperativeKernel, launch),
    ON_STREAM(cuLaunchGridAsync, launch),
    with_effect("cuLaunchKernelEx", Effect::stream_in_config, Kind::launch),
    {"cuLaunch", Kind::launch},
    {"cuLaunchGrid", Kind::launch},
    {"cuLaunchCooperativeKernelMultiDevice", Kind::launch},
    {"cuGraphLaunch", Kind::graph_launch, 8, 0},

    ON_STREAM(cuMemcpyAsync, copy),
    ON_STREAM(cuMemcpyPeerAsync, copy),
    ON_STREAM(cuMemcpy3DPeerAsync, copy),
    ON_STREAM(cuMemcpyHtoDAsync_v2, copy),
    ON_STREAM(cuMemcpyDtoHAsync_v2, copy),
    ON_STREAM(cuMemcpyDtoDAsync_v2, copy),
    ON_STREAM(cuMemcpyHtoAAsync_v2, copy),
    ON_STREAM(cuMemcpyAtoHAsync_v2, copy),
    ON_STREAM(cuMemcpy2DAsync_v2, copy),
    ON_STREAM(cuMemcpy3DAsync_v2, copy),
    // These are newer than the oldest headers that build the recorder.
    {"cuMemcpyBatchAsync_v2", Kind::copy, 56},
    {"cuMemcpyBatchAsync", Kind::copy, 64},
    {"cuMemcpy3DBatchAsync_v2", Kind::copy, 24},
    {"cuMemcpy3DBatchAsync", Kind::copy, 32},
    {"cuMemcpyWithAttributesAsync", Kind::copy, 32},
    {"cuMemcpy3DWithAttributesAsync", Kind::copy, 16},
    ON_STREAM(cuMemsetD8Async, memset),
    ON_STREAM(cuMemsetD16Async, memset),
    ON_STREAM(cuMemsetD32Async, memset),
    ON_STREAM(cuMemsetD2D8Async, memset),
    ON_STREAM(cuMemsetD2D16Async, memset),
    ON_STREAM(cuMemsetD2D32Async, memset),

    with_effect("cuEventCreate", Effect::creates_event),
    with_effect("cuIpcOpenEventHandle", Effect::opens_event),
    {"cuEventRecord", Kind::event_record, 8, 0},
    {"cuEventRecordWithFlags", Kind::event_record, 8, 0},
    {"cuEventElapsedTime", Kind::event_elapsed},
    {"cuEventSynchronize", Kind::event_wait, no_stream, 0},
    {"cuEventQuery", Kind::event_query, no_stream, 0},
    {"cuStreamSynchronize", Kind::stream_wait, 0},
    {"cuStreamQuery", Kind::stream_query, 0},
    {"cuStreamWaitEvent", Kind::stream_wait_event, 0, 8},
    with_effect("cuCtxSynchronize_v2", Effect::context_argument, Kind::device_wait),
    {"cuCtxSynchronize", Kind::device_wait},

    {"cuLaunchHostFunc", Kind::stream_hold, 0},
    {"cuStreamAddCallback", Kind::stream_hold, 0},
    {"cuStreamWaitValue32", Kind::stream_hold, 0},
    {"cuStreamWaitValue64", Kind::stream_hold, 0},
    {"cuStreamBatchMemOp", Kind::stream_hold, 0},
    {.name = "cuMemPrefetchAsync_v2",
     .kind = Kind::stream_hold,
     .stream = 32,
     .effect = Effect::prefetches_to_location},
    {.name = "cuMemPrefetchAsync", .kind = Kind::stream_hold, .stream = 24, .effect = Effect::prefetches},
    {"cuMemPrefetchBatchAsync", Kind::stream_hold, 56},
    {"cuMemDiscardAndPrefetchBatchAsync", Kind::stream_hold, 56},
    {"cuMemDiscardBatchAsync", Kind::stream_hold, 32},
    {"cuMemBatchDecompressAsync", Kind::stream_hold, 32},
    {"cuWaitExternalSemaphoresAsync", Kind::stream_hold, 24},

    on_memory("cuMemAlloc_v2", Memory::device),
    on_memory("cuMemAlloc", Memory::unsized),
    on_memory("cuMemAllocPitch", Memory::unsized),
    on_memory("cuMemAllocManaged", Memory::managed),
    on_memory("cuMemAllocHost_v2", Memory::pinned),
    {"cuMemAllocHost", Kind::allocate},
    on_memory("cuMemHostAlloc", Memory::pinned),
    {"cuMemHostRegister", Kind::allocate},
    {"cuMemCreate", Kind::allocate},
    on_memory("cuMemMap", Memory::unsized),
    {"cuMemSetAccess", Kind::allocate},
    on_memory("cuArrayCreate", Memory::unsized),
    on_memory("cuArray3DCreate", Memory::unsized),
    on_memory("cuMemAllocAsync", Memory::device, offsetof(cuMemAllocAsync_params, hStream)),
    on_memory("cuMemAllocFromPoolAsync", Memory::device, offsetof(cuMemAllocFromPoolAsync_params, hStream)),
    on_memory("cuMemFree_v2", Memory::freed),
    {"cuMemFree", Kind::free},
    on_memory("cuMemFreeHost", Memory::freed),
    {"cuMemHostUnregister", Kind::free},
    {"cuMemRelease", Kind::free},
    {"cuMemUnmap", Kind::free},
    {"cuArrayDestroy", Kind::free},
    on_memory("cuMemFreeAsync", Memory::freed, offsetof(cuMemFreeAsync_params, hStream)),

    {"cuCtxCreate", Kind::context_setup},
    {"cuDevicePrimaryCtxRetain", Kind::context_setup},
    with_effect("cuCtxDestroy", Effect::ends_context, Kind::context_setup),
    with_effect("cuDevicePrimaryCtxRelease", Effect::ends_context, Kind::context_setup),
    with_effect("cuDevicePrimaryCtxReset", Effect::ends_context, Kind::context_setup),
    {"cuModuleLoad", Kind::module_load},
    {"cuModuleLoadData", Kind::module_load},
    {"cuModuleLoadDataEx", Kind::module_load},
    {"cuModuleLoadFatBinary", Kind::module_load},
    {"cuLibraryLoadData", Kind::module_load},
    {"cuLibraryLoadFromFile", Kind::module_load},
    {"cuFuncLoad", Kind::module_load},
    {"cuLinkAddData", Kind::module_load},
    {"cuLinkAddFile", Kind::module_load},
    {"cuLinkComplete", Kind::module_load},
    with_effect("cuLibraryGetKernel", Effect::finds_code),
    with_effect("cuLibraryGetModule", Effect::finds_code),

    with_effect("cuGraphInstantiate", Effect::creates_graph),
    with_effect("cuGraphInstantiateWithFlags", Effect::creates_graph),
    with_effect("cuGraphInstantiateWithParams", Effect::creates_graph),
    with_effect("cuStreamDestroy", Effect::ends_stream),
    with_effect("cuStreamBeginCapture", Effect::begins_capture),
    with_effect("cuStreamBeginCaptureToGraph", Effect::begins_capture),
    with_effect("cuStreamEndCapture", Effect::ends_capture),
    with_effect("cuProfilerStart", Effect::starts_profiler),
    with_effect("cuProfilerStop", Effect::stops_profiler),
};
#undef ON_STREAM

static_assert(offsetof(cuMemAlloc_v2_params, bytesize) == 8 &&
              offsetof(cuMemAllocManaged_params, bytesize) == 8 &&
              offsetof(cuMemAllocHost_v2_params, bytesize) == 8 &&
              offsetof(cuMemHostAlloc_params, bytesize) == 8 &&
              offsetof(cuMemAllocAsync_params, bytesize) == 8 &&
              offsetof(cuMemAllocFromPoolAsync_params, bytesize) == 8);

#if CUDA_VERSION >= 13000
static_assert(offsetof(cuMemcpyBatchAsync_v2_params, hStream) == 56 &&
              offsetof(cuMemcpyBatchAsync_params, hStream) == 64 &&
              offsetof(cuMemcpy3DBatchAsync_v2_params, hStream) == 24 &&
              offsetof(cuMemcpy3DBatchAsync_params, hStream) == 32 &&
              offsetof(cuMemPrefetchAsync_v2_params, hStream) == 32 &&
              offsetof(cuMemPrefetchAsync_params, hStream) == 24 &&
              offsetof(cuMemPrefetchBatchAsync_params, hStream) == 56 &&
              offsetof(cuMemDiscardAndPrefetchBatchAsync_params, hStream) == 56 &&
              offsetof(cuMemDiscardBatchAsync_params, hStream) == 32 &&
              offsetof(cuMemBatchDecompressAsync_params, stream) == 32 &&
              offsetof(cuWaitExternalSemaphoresAsync_params, stream) == 24);
#endif

}  // namespace

std::optional<DriverFunction> driver_function(const char* name) {
  std::string_view versioned = name;
  const bool per_thread = versioned.ends_with("_ptsz") || versioned.ends_with("_ptds");
  if (per_thread) versioned.remove_suffix(5);
  const std::string_view plain(name, std::min(versioned.size(), versioned.find("_v")));

  std::optional<DriverFunction> found;
  for (const DriverFunction& function : followed) {
    if (!found && (function.name == versioned || function.name == plain)) found = function;
  }
  // The many blocking copies and fills all use the default stream.
  if (!found && plain.starts_with("cuMemcpy")) found = DriverFunction{.kind = Kind::copy};
  if (!found && plain.starts_with("cuMemset")) found = DriverFunction{.kind = Kind::memset};
  if (found) {
    found->name = name;
    found->per_thread = per_thread;
  }
  return found;
}

}  // namespace truelap::inject
