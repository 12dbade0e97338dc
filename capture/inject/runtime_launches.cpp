#include "capture/inject/runtime_launches.h"

#include <string_view>

#include <array>
#include <atomic>
#include "capture/inject/calls.h"
#include "capture/inject/libraries.h"

namespace truelap::inject {
namespace {

__thread bool reached_driver [[gnu::tls_model("initial-exec")]];

/// The callbacks add a tenth to the cost of a launch, so they are switched off once one has gone through, and
/// on for good if code later fails to load. They stay on if a second thread has used CUDA by then: see
/// turnstile.h for what switching off does to a thread that is inside the call.
enum class Watch : std::uint8_t { first_launch, off, for_good };

std::atomic<Watch> watch = Watch::first_launch;
std::atomic<const void*> only_thread = nullptr;
CUpti_SubscriberHandle launch_subscriber = nullptr;
std::array<std::uint32_t, 32> launch_functions;  // Ends at the first zero.

void set_callbacks(bool on) {
  for (const std::uint32_t id : launch_functions) {
    if (id != 0) cuda.cuptiEnableCallback(on, launch_subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, id);
  }
}

void end_first_watch() {
  if (Watch expected = Watch::first_launch;
      watch != expected || !watch.compare_exchange_strong(expected, Watch::off))
    return;
  set_callbacks(false);
  if (watch == Watch::for_good) set_callbacks(true);
}

}  // namespace

void follow_runtime_launches(CUpti_SubscriberHandle subscriber) {
  constexpr std::uint32_t most_functions = 1024;  // Twice as many as CUDA 13 has.
  launch_subscriber = subscriber;
  watch = Watch::first_launch;
  only_thread = nullptr;
  std::size_t found = 0;
  for (std::uint32_t id = 1; id < most_functions && found < launch_functions.size(); ++id) {
    const char* name = nullptr;
    if (cuda.cuptiGetCallbackName(CUPTI_CB_DOMAIN_RUNTIME_API, id, &name) != CUPTI_SUCCESS || !name) continue;
    const std::string_view function = name;
    if (function.find("cudaLaunch") != function.npos && function.find("Kernel") != function.npos)
      launch_functions[found++] = id;
  }
  set_callbacks(true);
}

void watch_runtime_launches() {
  if (watch.exchange(Watch::for_good) == Watch::off) set_callbacks(true);
}

void note_calling_thread() {
  if (watch.load(std::memory_order_relaxed) != Watch::first_launch) return;
  const void* first = nullptr;
  if (!only_thread.compare_exchange_strong(first, &reached_driver) && first != &reached_driver)
    watch_runtime_launches();
}

void launch_reached_driver() {
  reached_driver = true;
}

void on_runtime_launch(const CUpti_CallbackData& call) {
  if (call.callbackSite == CUPTI_API_ENTER) {
    reached_driver = false;
    return note_calling_thread();
  }
  const int result = *static_cast<const int*>(call.functionReturnValue);
  if (result == 0) return end_first_watch();
  if (reached_driver) return;
  watch_runtime_launches();
  if (!spool::recording()) return;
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
