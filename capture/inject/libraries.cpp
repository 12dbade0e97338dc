#include "capture/inject/libraries.h"

#include <dlfcn.h>

#include <cstdio>

#include "capture/spool/thread_log.h"

namespace truelap::inject {

Libraries cuda;

namespace {

/// A framework's own CUPTI comes first: it suits its CUDA, and two copies in one process compete.
void* open_cupti() {
  const records::Control& control = *spool::process.control;
  if (control.prefer_loaded_cupti) {
    for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
      if (void* loaded = dlopen(name, RTLD_LAZY | RTLD_NOLOAD)) return loaded;
    }
  }
  dlerror();
  return *control.cupti ? dlopen(control.cupti, RTLD_LAZY | RTLD_LOCAL) : nullptr;
}

/// A runtime that is linked statically does not show its version.
bool may_use_cuda_13(void* driver) {
  const bool serves_13 = dlsym(driver, "cuCtxSynchronize_v2") != nullptr;
  const bool may = serves_13 && (dlopen("libcudart.so.13", RTLD_LAZY | RTLD_NOLOAD) ||
                                 !dlopen("libcudart.so.12", RTLD_LAZY | RTLD_NOLOAD));
  dlerror();
  return may;
}

}  // namespace

bool load_libraries() {
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  static void* cupti = nullptr;  // Every run of a process has the same.
  if (driver && !cupti) cupti = open_cupti();
  bool bound = cupti != nullptr;
#define TRUELAP_BIND(name) bound = bound && bind(cuda.name, cupti, #name);
  TRUELAP_CUPTI_FUNCTIONS(TRUELAP_BIND)
#undef TRUELAP_BIND
#define TRUELAP_BIND(name) bound = bound && bind(cuda.name, driver, #name);
  TRUELAP_DRIVER_FUNCTIONS(TRUELAP_BIND)
#undef TRUELAP_BIND
  if (!bound || !bind(cuda.device_uuid, driver, "cuDeviceGetUuid_v2")) {
    const char* reason = dlerror();
    spool::note(records::Topic::cupti_missing, 0, reason ? reason : "");
    return false;
  }
  if (!bind(cuda.enable_event_timestamps, cupti, "cuptiActivityEnableCudaEventDeviceTimestamps")) dlerror();
  if (cuda.cuptiGetVersion(&cuda.version) == CUPTI_SUCCESS)
    spool::note(records::Topic::cupti_version, cuda.version);
  if (cuda.version < records::cupti_13 && may_use_cuda_13(driver))
    spool::note(records::Topic::cupti_outdated);
  return true;
}

bool succeeded(CUptiResult result, const char* action, records::Topic topic) {
  if (result == CUPTI_SUCCESS) return true;
  const char* name = "an unknown error";
  cuda.cuptiGetResultString(result, &name);
  char text[256];
  std::snprintf(text, sizeof text, "%s: %s", action, name);
  spool::note(topic, result, text);
  return false;
}

}  // namespace truelap::inject
