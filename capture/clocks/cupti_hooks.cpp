// CUPTI serves one client per process. When the program turns out to be one (torch.profiler, say), the
// recorder lets go first, so that the program works as it does without it.

#include <dlfcn.h>

#include "capture/clocks/callers.h"
#include "capture/spool/thread_log.h"

namespace truelap::clocks {
namespace {

constexpr int cupti_not_initialized = 15;

/// The caller's CUPTI may be private to a plug-in, where RTLD_NEXT does not look.
void* find_in_cupti(const void* caller, const char* name) {
  if (void* next = dlsym(RTLD_NEXT, name)) return next;
  Dl_info module{};
  if (dladdr(caller, &module) == 0) return nullptr;
  for (const char* library : {module.dli_fname, "libcupti.so.13", "libcupti.so.12"}) {
    void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    void* function = handle ? dlsym(handle, name) : nullptr;
    if (function && dladdr(function, &module) != 0 && !std::strstr(module.dli_fname, "libtruelap_")) {
      return function;
    }
  }
  return nullptr;
}

template <class... Arguments>
int give_way(const void* caller, const char* name, Arguments... arguments) {
  if (caller_at(caller) != Caller::ignored && !spool::process.cupti_taken.exchange(true)) {
    spool::note(records::Topic::cupti_taken, 0, name);
    if (const auto release = spool::process.release_cupti.exchange(nullptr)) release();
  }
  const auto function = reinterpret_cast<int (*)(Arguments...)>(find_in_cupti(caller, name));
  return function ? function(arguments...) : cupti_not_initialized;
}

}  // namespace

extern "C" {

TRUELAP_EXPORT int cuptiSubscribe(void* subscriber, void* callback, void* data) {
  return give_way(__builtin_return_address(0), "cuptiSubscribe", subscriber, callback, data);
}

TRUELAP_EXPORT int cuptiSubscribe_v2(void* subscriber, void* callback, void* data, void* parameters) {
  return give_way(__builtin_return_address(0), "cuptiSubscribe_v2", subscriber, callback, data, parameters);
}

TRUELAP_EXPORT int cuptiActivityRegisterCallbacks(void* request, void* complete) {
  return give_way(__builtin_return_address(0), "cuptiActivityRegisterCallbacks", request, complete);
}

TRUELAP_EXPORT int cuptiActivityRegisterTimestampCallback(void* callback) {
  return give_way(__builtin_return_address(0), "cuptiActivityRegisterTimestampCallback", callback);
}

TRUELAP_EXPORT int cuptiFinalize() {
  return give_way(__builtin_return_address(0), "cuptiFinalize");
}

}  // extern "C"
}  // namespace truelap::clocks
