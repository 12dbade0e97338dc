#include "capture/inject/runtime_launches.h"

#include <string_view>

#include <array>
#include <atomic>
#include "capture/inject/calls.h"
#include "capture/inject/libraries.h"

namespace truelap::inject {
namespace {

__thread bool reached_driver [[gnu::tls_model("initial-exec")]];

/// The callbacks add a tenth to the cost of a launch. Code that is missing shows as soon as its module is
/// used, so they are switched off once this many launches in a row have gone through.
constexpr int launches_to_watch = 64;

CUpti_SubscriberHandle launch_subscriber = nullptr;
std::array<std::uint32_t, 32> launch_functions;  // Ends at the first zero.
std::atomic<int> still_to_watch = 0;

void set_callbacks(bool on) {
  for (const std::uint32_t id : launch_functions) {
    if (id != 0) cuda.cuptiEnableCallback(on, launch_subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, id);
  }
}

}  // namespace

void follow_runtime_launches(CUpti_SubscriberHandle subscriber) {
  constexpr std::uint32_t most_functions = 1024;  // Twice as many as CUDA 13 has.
  launch_subscriber = subscriber;
  still_to_watch = 0;
  std::size_t found = 0;
  for (std::uint32_t id = 1; id < most_functions && found < launch_functions.size(); ++id) {
    const char* name = nullptr;
    if (cuda.cuptiGetCallbackName(CUPTI_CB_DOMAIN_RUNTIME_API, id, &name) != CUPTI_SUCCESS || !name) continue;
    const std::string_view function = name;
    if (function.find("cudaLaunch") != function.npos && function.find("Kernel") != function.npos)
      launch_functions[found++] = id;
  }
  watch_runtime_launches();
}

void watch_runtime_launches() {
  if (still_to_watch.exchange(launches_to_watch) <= 0) set_callbacks(true);
}

void launch_reached_driver() {
  reached_driver = true;
}

void on_runtime_launch(const CUpti_CallbackData& call) {
  if (call.callbackSite == CUPTI_API_ENTER) {
    reached_driver = false;
    return;
  }
  const int result = *static_cast<const int*>(call.functionReturnValue);
  if (result == 0 && --still_to_watch == 0) set_callbacks(false);
  if (result == 0 || reached_driver || !spool::recording()) return;
  still_to_watch = INT32_MAX;
  const spool::CurrentLog log;
  if (!log) return;
  // It has no length, because the driver calls that it made on the way are in the log already.
  const std::int64_t time = spool::now();
  log->append(records::Call{.result = static_cast<std::uint16_t>(result),
                            .start = time,
                            .end = time,
                            .api = api_id(*log, "cudaLaunchKernel", records::CallKind::launch),
                            .correlation = call.correlationId,
                            .site = log->site()});
  spool::process.latest_call.store(call.correlationId, std::memory_order_relaxed);
}

}  // namespace truelap::inject
