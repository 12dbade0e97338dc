#pragma once

#include <cuda.h>

#include <cstdint>

#include "capture/spool/thread_log.h"

namespace truelap::inject {

/// A stream as a call named it. The default streams are CU_STREAM_LEGACY and CU_STREAM_PER_THREAD, never
/// null.
struct StreamArgument {
  CUstream stream = nullptr;
  CUcontext context = nullptr;
  bool context_is_current = true;
  /// Some of the driver's queries invalidate a stream capture, so none is made while one is open.
  bool may_ask_driver = true;
};

/// The stream's id in this log, which describes it and its device on first use; 0 if it is not valid.
std::uint32_t stream_id(spool::ThreadLog& log, const StreamArgument& argument);

/// Handles are reused, so every thread must look its streams up again once one has been destroyed.
void forget_streams();

/// A new run describes them again.
void forget_devices();

/// Where a recording begins in mid-run. The first launch would otherwise stall for it, behind its kernel.
void describe_device_in_use();

}  // namespace truelap::inject
