#include "capture/inject/streams.h"

#include "capture/inject/libraries.h"

namespace truelap::inject {
namespace {

std::atomic<std::uint32_t> stream_generation = 0;
std::atomic<std::uint64_t> described_devices = 0;

void describe_current_device(spool::ThreadLog& log, std::uint32_t number) {
  CUdevice device = 0;
  if (cuda.cuCtxGetDevice(&device) != CUDA_SUCCESS) return;
  records::Device record{.device = number, .ordinal = device};
  cuda.cuDeviceGetAttribute(&record.sm_count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
  int clock_khz = 0;
  cuda.cuDeviceGetAttribute(&clock_khz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE, device);
  record.clock_khz = clock_khz;
  CUuuid uuid{};
  cuda.device_uuid(&uuid, device);
  std::memcpy(record.uuid, uuid.bytes, sizeof record.uuid);
  char name[256] = {};
  cuda.cuDeviceGetName(name, sizeof name - 1, device);
  log.append(record, name);

  const auto attribute = [device](CUdevice_attribute which) {
    int value = 0;
    cuda.cuDeviceGetAttribute(&value, which, device);
    return value;
  };
  log.append(records::Card{.device = number,
                           .memory_khz = attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE),
                           .bus_bits = attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH),
                           .l2_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
                           .compute_capability = static_cast<std::int16_t>(
                               10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                               attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)),
                           .is_on_pcie = attribute(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED) == 0 &&
                                         attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) == 0});
}

/// Asking for the clock rate can take a millisecond, so only the first thread to use a device does.
bool is_first_use(std::uint32_t device) {
  const std::uint64_t bit = std::uint64_t{1} << device % 64;
  return (described_devices.fetch_or(bit) & bit) == 0;
}

}  // namespace

std::uint32_t stream_id(spool::ThreadLog& log, const StreamArgument& argument) {
  if (!argument.context) return 0;
  std::uint64_t key = spool::key_of(spool::Key::stream, reinterpret_cast<std::uintptr_t>(argument.stream),
                                    reinterpret_cast<std::uintptr_t>(argument.context),
                                    stream_generation.load(std::memory_order_relaxed));
  if (const std::uint32_t id = log.known(key)) return id;
  if (!argument.may_ask_driver) {
    key = spool::mix(key, 1);  // Asked about again once the capture has ended.
    if (const std::uint32_t id = log.known(key)) return id;
  }

  const spool::SlowPath slow(log);
  records::Stream record;
  CUcontext context = argument.context;
  CUstream stream = nullptr;
  if (argument.stream == CU_STREAM_LEGACY) {
    record.kind = records::StreamKind::legacy;
  } else if (argument.stream == CU_STREAM_PER_THREAD) {
    record.kind = records::StreamKind::per_thread;
  } else if (stream = argument.stream; argument.may_ask_driver) {
    if (cuda.cuStreamGetCtx(stream, &context) != CUDA_SUCCESS) context = argument.context;
    unsigned flags = 0;
    if (cuda.cuStreamGetFlags(stream, &flags) == CUDA_SUCCESS) {
      record.kind =
          flags & CU_STREAM_NON_BLOCKING ? records::StreamKind::non_blocking : records::StreamKind::blocking;
    }
  }
  const bool per_thread = record.kind == records::StreamKind::per_thread;
  if (cuda.cuptiGetStreamIdEx(context, stream, per_thread, &record.number) != CUPTI_SUCCESS ||
      cuda.cuptiGetContextId(context, &record.context) != CUPTI_SUCCESS ||
      cuda.cuptiGetDeviceId(context, &record.device) != CUPTI_SUCCESS) {
    return 0;
  }
  if (argument.may_ask_driver && argument.context_is_current && context == argument.context &&
      is_first_use(record.device)) {
    describe_current_device(log, record.device);
  }
  record.id = log.define(key);
  log.append(record);
  return record.id;
}

void describe_device_in_use() {
  const spool::Unnoticed unnoticed;
  CUdevice device = 0;
  std::uint32_t number = 0;
  if (const spool::CurrentLog log; log && cuda.cuCtxGetDevice(&device) == CUDA_SUCCESS &&
                                   cuda.cuptiGetDeviceId(nullptr, &number) == CUPTI_SUCCESS &&
                                   is_first_use(number))
    describe_current_device(*log, number);
}

void forget_devices() {
  described_devices = 0;
}

void forget_streams() {
  ++stream_generation;
}

}  // namespace truelap::inject
