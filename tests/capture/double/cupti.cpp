// Like the real CUPTI, this writes a record when its work is submitted, fills in its times at a flush, and
// withholds a buffer that has an unfinished record. With DOUBLE_DROPS=N it drops every Nth record, and with
// DOUBLE_SUBSCRIBED it has another subscriber. With DOUBLE_DIES=N it meets a fatal error at the Nth call.
// DOUBLE_VERSION is its version; an old one dies where the real one can deadlock. Any dies if a kind is
// switched off in the middle of a launch, as the real one sometimes does.

#include <cstdlib>
#include <cstring>
#include <list>
#include <mutex>
#include <vector>

#include "tests/capture/double/double.h"

using namespace truelap::test_double;

namespace {

constexpr std::array callback_names{"",
                                    "cuLaunchKernel",
                                    "cuLaunchKernelEx_ptsz",
                                    "cuEventRecord",
                                    "cuEventQuery",
                                    "cuEventCreate",
                                    "cuEventSynchronize",
                                    "cuEventElapsedTime",
                                    "cuCtxSynchronize",
                                    "cuStreamSynchronize",
                                    "cuStreamWaitEvent",
                                    "cuMemsetD8Async",
                                    "cuMemcpyDtoH_v2",
                                    "cuMemAlloc_v2",
                                    "cuMemFree_v2",
                                    "cuModuleLoadData",
                                    "cuDevicePrimaryCtxRetain",
                                    "cuStreamBeginCapture_v2",
                                    "cuStreamEndCapture",
                                    "cuGraphInstantiateWithFlags",
                                    "cuGraphLaunch",
                                    "cuProfilerStart",
                                    "cuProfilerStop",
                                    "cuMemAllocManaged",
                                    "cuMemPrefetchAsync"};
constexpr std::size_t record_size = 256;

struct Buffer {
  std::uint8_t* bytes = nullptr;
  std::size_t size = 0;
  std::vector<Operation> operations;
};

std::atomic<CUpti_CallbackFunc> subscriber = nullptr;
std::array<std::atomic<bool>, callback_names.size()> enabled_callbacks;
std::array<std::atomic<bool>, CUPTI_ACTIVITY_KIND_COUNT> enabled_kinds;
CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;
std::atomic<std::size_t> dropped = 0;
std::mutex buffers_lock;
auto& buffers = *new std::list<Buffer>;  // Outlives the exit handlers.

bool report_call(const char* name, const CUpti_CallbackData& data) {
  std::size_t id = 1;
  while (id < callback_names.size() && std::strcmp(callback_names[id], name) != 0) ++id;
  static const char* const death = std::getenv("DOUBLE_DIES");
  if (death && subscriber && data.correlationId == std::strtoul(death, nullptr, 10)) {
    const std::pair<CUptiResult, const char*> notification(CUPTI_ERROR_UNKNOWN, "the double died");
    subscriber.load()(nullptr, static_cast<CUpti_CallbackDomain>(6), 1, &notification);
    cuptiFinalize();
  }
  const CUpti_CallbackFunc callback = subscriber;
  if (!callback || !enabled_callbacks.at(id)) return false;
  callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  return true;
}

template <class Record>
void write_as(std::uint8_t* place, const Operation& operation, Record record = {}) {
  record.kind = operation.kind;
  record.start = operation.start;
  record.end = operation.end;
  record.correlationId = operation.correlation;
  record.contextId = 1;
  record.streamId = operation.stream;
  static_assert(sizeof record <= record_size);
  std::memcpy(place, &record, sizeof record);
}

void write_record(std::uint8_t* place, const Operation& operation) {
  switch (operation.kind) {
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return write_as(
          place, operation,
          CUpti_ActivityMemcpy5{.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, .bytes = operation.bytes});
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return write_as(place, operation, CUpti_ActivityMemset4{.bytes = operation.bytes});
    case CUPTI_ACTIVITY_KIND_GRAPH_TRACE:
      return write_as(place, operation, CUpti_ActivityGraphTrace{.graphId = 2});
    case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER: {
      const CUpti_ActivityUnifiedMemoryCounter2 move{
          .kind = operation.kind,
          .counterKind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD,
          .value = operation.bytes,
          .start = static_cast<std::uint64_t>(operation.start),
          .end = static_cast<std::uint64_t>(operation.end),
          .address = operation.address,
          .flags = operation.is_prefetch ? CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_USER
                                         : CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_COHERENCE};
      std::memcpy(place, &move, sizeof move);
      return;
    }
    default:
      return write_as(
          place, operation,
          CUpti_ActivityKernel9{
              .gridX = 1, .gridY = 1, .gridZ = 1, .blockX = 1, .blockY = 1, .blockZ = 1, .name = "spin"});
  }
}

void deliver(bool forced, bool only_full) {
  std::list<Buffer> ready;
  {
    const std::lock_guard lock(buffers_lock);
    const std::int64_t time = now();
    for (auto next = buffers.begin(); next != buffers.end();) {
      const auto buffer = next++;
      bool finished = true;
      for (std::size_t index = 0; index < buffer->operations.size(); ++index) {
        const Operation& operation = buffer->operations[index];
        if (operation.end <= time) write_record(buffer->bytes + index * record_size, operation);
        finished = finished && operation.end <= time;
      }
      if (forced || (finished && (!only_full || next != buffers.end())))
        ready.splice(ready.end(), buffers, buffer);
    }
  }
  for (const Buffer& buffer : ready) {
    complete_buffer(nullptr, 0, buffer.bytes, buffer.size, buffer.operations.size() * record_size);
  }
}

void report_operation(const Operation& operation) {
  static const char* const drops = std::getenv("DOUBLE_DROPS");
  if (!enabled_kinds[operation.kind]) return;
  if (drops && operation.correlation % std::atoi(drops) == 0) {
    ++dropped;
    return;
  }
  std::unique_lock lock(buffers_lock);
  const bool full =
      buffers.empty() || (buffers.back().operations.size() + 1) * record_size > buffers.back().size;
  if (full) {
    std::size_t most = 0;
    Buffer& fresh = buffers.emplace_back();
    request_buffer(&fresh.bytes, &fresh.size, &most);
  }
  Buffer& buffer = buffers.back();
  Operation unfinished = operation;
  unfinished.start = unfinished.end = 0;
  write_record(buffer.bytes + buffer.operations.size() * record_size, unfinished);
  buffer.operations.push_back(operation);
  lock.unlock();
  if (full) deliver(false, true);
}

int own_version() {
  const char* chosen = std::getenv("DOUBLE_VERSION");
  return chosen ? std::atoi(chosen) : 130'001;
}

template <class Place, class Value>
CUptiResult set(Place& place, Value value) {
  place = value;
  return CUPTI_SUCCESS;
}

CUptiResult switch_kind(CUpti_ActivityKind kind, bool on) {
  if (kind == CUPTI_ACTIVITY_KIND_GRAPH_TRACE) tool.splits_graphs = !on;
  static bool was_switched_off = false;
  was_switched_off |= kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && !on;
  if (kind == CUPTI_ACTIVITY_KIND_GRAPH_TRACE && on && was_switched_off) std::abort();
  if (kind == CUPTI_ACTIVITY_KIND_GRAPH_TRACE && on) tool.has_traced_whole_graphs = true;
  if (kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) tool.traces_kernels = on;
  tool.on_operation = report_operation;
  return set(enabled_kinds[kind], on);
}

}  // namespace

extern "C" {

// clang-format off
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) { return switch_kind(kind, true); }

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc) { return CUPTI_SUCCESS; }
CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute, size_t*, void*) { return CUPTI_SUCCESS; }
CUptiResult cuptiActivityConfigureUnifiedMemoryCounter(CUpti_ActivityUnifiedMemoryCounterConfig*, uint32_t) { return CUPTI_SUCCESS; }
CUptiResult cuptiGetVersion(uint32_t* version) { return set(*version, own_version()); }
CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType) { return CUPTI_SUCCESS; }
CUptiResult cuptiGetContextId(CUcontext, uint32_t* id) { return set(*id, 1); }
CUptiResult cuptiGetDeviceId(CUcontext, uint32_t* id) { return set(*id, 0); }
CUptiResult cuptiGetResultString(CUptiResult, const char** text) { return set(*text, "the double's error"); }
CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle) { return set(subscriber, nullptr); }
// clang-format on

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  if (kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && own_version() < 130'001) std::abort();
  if (tool.launching > 0) std::abort();
  return switch_kind(kind, false);
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* handle, CUpti_CallbackFunc callback, void*) {
  if (subscriber || std::getenv("DOUBLE_SUBSCRIBED")) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  *handle = reinterpret_cast<CUpti_SubscriberHandle>(&subscriber);
  for (auto& enabled : enabled_callbacks) enabled = false;
  tool.on_call = report_call;
  return set(subscriber, callback);
}

CUptiResult cuptiFinalize() {
  tool.on_operation = nullptr;
  return set(subscriber, nullptr);
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain, uint32_t id, const char** name) {
  return id < callback_names.size() ? set(*name, callback_names[id]) : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiEnableCallback(uint32_t on, CUpti_SubscriberHandle, CUpti_CallbackDomain domain,
                                CUpti_CallbackId id) {
  return domain == CUPTI_CB_DOMAIN_DRIVER_API ? set(enabled_callbacks.at(id), on != 0) : CUPTI_SUCCESS;
}

CUptiResult cuptiGetStreamIdEx(CUcontext, CUstream stream, uint8_t per_thread, uint32_t* id) {
  return set(*id, stream_of(stream, per_thread != 0).number);
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  request_buffer = request;
  return set(complete_buffer, complete);
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  deliver(flag == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED, false);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t, size_t* count) {
  return set(*count, dropped.exchange(0));
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t size, CUpti_Activity** record) {
  std::uint8_t* next = *record ? reinterpret_cast<std::uint8_t*>(*record) + record_size : buffer;
  return next < buffer + size ? set(*record, reinterpret_cast<CUpti_Activity*>(next))
                              : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

/// For a program to see whether it is paying for anything.
int double_is_tracing() {
  return enabled_kinds[CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL] + 2 * enabled_callbacks[1] +
         4 * enabled_kinds[CUPTI_ACTIVITY_KIND_MEMCPY2];
}

}  // extern "C"
