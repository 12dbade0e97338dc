#pragma once

// CUPTI and the driver, bound at run time. The recorder uses only the parts that CUDA 12 and 13 have in
// common.

#include <cupti.h>

#include <dlfcn.h>
#include <cstdint>
#include "core/records/cupti_versions.h"
#include "core/records/records.h"

namespace truelap::inject {

#define TRUELAP_CUPTI_FUNCTIONS(X)              \
  X(cuptiActivityConfigureUnifiedMemoryCounter) \
  X(cuptiActivityDisable)                       \
  X(cuptiActivityEnable)                        \
  X(cuptiActivityFlushAll)                      \
  X(cuptiActivityGetNextRecord)                 \
  X(cuptiActivityGetNumDroppedRecords)          \
  X(cuptiActivityRegisterCallbacks)             \
  X(cuptiActivityRegisterTimestampCallback)     \
  X(cuptiActivitySetAttribute)                  \
  X(cuptiEnableCallback)                        \
  X(cuptiGetCallbackName)                       \
  X(cuptiGetContextId)                          \
  X(cuptiGetDeviceId)                           \
  X(cuptiGetResultString)                       \
  X(cuptiGetStreamIdEx)                         \
  X(cuptiGetVersion)                            \
  X(cuptiSetThreadIdType)                       \
  X(cuptiSubscribe)                             \
  X(cuptiUnsubscribe)

// None of these waits or submits anything.
#define TRUELAP_DRIVER_FUNCTIONS(X) \
  X(cuCtxGetDevice)                 \
  X(cuDeviceGetAttribute)           \
  X(cuDeviceGetName)                \
  X(cuGraphEventRecordNodeGetEvent) \
  X(cuGraphGetNodes)                \
  X(cuGraphNodeGetType)             \
  X(cuStreamGetCtx)                 \
  X(cuStreamGetFlags)               \
  X(cuStreamIsCapturing)

struct Libraries {
#define TRUELAP_DECLARE(name) decltype(&::name) name;  // NOLINT(bugprone-macro-parentheses)
  TRUELAP_CUPTI_FUNCTIONS(TRUELAP_DECLARE)
  TRUELAP_DRIVER_FUNCTIONS(TRUELAP_DECLARE)
#undef TRUELAP_DECLARE
  CUresult (*device_uuid)(CUuuid*, CUdevice);
  CUptiResult (*enable_event_timestamps)(std::uint8_t);  ///< Null before CUDA 13.
  std::uint32_t version;
};

extern Libraries cuda;

template <class Function>
bool bind(Function& function, void* library, const char* name) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  return function != nullptr;
}

/// Fills `cuda`, or says in the log why it cannot.
bool load_libraries();

/// Says in the log what failed, unless `result` is success.
bool succeeded(CUptiResult result, const char* action, records::Topic topic = records::Topic::cupti_failed);

}  // namespace truelap::inject
