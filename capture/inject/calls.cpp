#include "capture/inject/calls.h"

#include <array>
#include <cerrno>

#include <unistd.h>
#include "capture/inject/driver_functions.h"
#include "capture/inject/experiment.h"
#include "capture/inject/flusher.h"
#include "capture/inject/graphs.h"
#include "capture/inject/kinds.h"
#include "capture/inject/libraries.h"
#include "capture/inject/outstanding.h"
#include "capture/inject/resting.h"
#include "capture/inject/runtime_launches.h"
#include "capture/inject/streams.h"
#include "capture/inject/turnstile.h"
#include "capture/spool/python.h"
#include "capture/spool/sampler.h"

namespace truelap::inject {
namespace {

using records::CallKind;

CUpti_SubscriberHandle subscriber = nullptr;
std::array<DriverFunction, 2048> functions;  // By callback id.
std::int64_t init_start = 0;
std::atomic<int> open_captures = 0;
std::atomic<bool> profiler_started = false;

// A call's stack is taken before the call. A start event's cost then falls outside the span, a stop event's
// and a wait's while the GPU is still busy, and a launch's gives its kernel no head start on a stop that does
// not wait.
__thread std::uint32_t entry_site [[gnu::tls_model("initial-exec")]];

/// The recorder times itself in each thread's first calls, and then in one of sixteen.
struct SelfTiming {
  std::uint32_t calls;
  std::uint32_t slow_paths;
  std::int64_t entered;  ///< Zero if this call is not timed.

  void enter() {
    constexpr std::uint32_t first_calls = 256, scatter = 0x9E3779B1;  // A stride could fall in with a loop.
    entered = ++calls <= first_calls || calls * scatter >> 28 == 0 ? spool::now() : 0;
  }
  void leave(spool::ThreadLog& log, const records::Call& call) {
    const std::int64_t start = std::exchange(entered, 0);
    // A slow path is logged where it happened.
    if (start == 0 || start > call.start || log.slow_paths() != slow_paths) return;
    const auto fit = [](std::int64_t length) {
      return static_cast<std::uint32_t>(std::min<std::int64_t>(length, UINT32_MAX));
    };
    log.append(records::Cost{.api = call.api,
                             .time = call.start,
                             .before = fit(call.start - start),
                             .after = fit(spool::now() - call.end)});
  }
};
__thread SelfTiming self_timing [[gnu::tls_model("initial-exec")]];

/// A call that began before this may end with no word of its beginning, or of its work.
std::atomic<std::int64_t> followed_since = 0;
__thread bool starts_migrations [[gnu::tls_model("initial-exec")]];

template <class Value>
Value argument(const CUpti_CallbackData& call, int offset) {
  Value value;
  std::memcpy(&value, static_cast<const char*>(call.functionParams) + offset,
              sizeof(Value));  // NOLINT(bugprone-sizeof-expression)
  return value;
}

StreamArgument stream_of(const DriverFunction& function, const CUpti_CallbackData& call) {
  StreamArgument result{.context = call.context, .may_ask_driver = !is_any_stream_capturing()};
  if (function.stream != DriverFunction::no_argument)
    result.stream = argument<CUstream>(call, function.stream);
  if (function.effect == Effect::stream_in_config) {
    if (const auto* config = argument<const CUlaunchConfig*>(call, 0)) result.stream = config->hStream;
  }
  if (function.effect == Effect::context_argument) {
    if (auto* context = argument<CUcontext>(call, 0))
      result = {nullptr, context, context == call.context, result.may_ask_driver};
  }
  if (!result.stream) result.stream = function.per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  return result;
}

/// After these, the stream or context may be a wild pointer.
bool rejects_handle(CUresult result) {
  return result == CUDA_ERROR_INVALID_HANDLE || result == CUDA_ERROR_INVALID_CONTEXT ||
         result == CUDA_ERROR_CONTEXT_IS_DESTROYED || result == CUDA_ERROR_DEINITIALIZED ||
         result == CUDA_ERROR_NOT_INITIALIZED;
}

bool is_capturing(CUstream stream) {
  if (stream == CU_STREAM_LEGACY) return false;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return cuda.cuStreamIsCapturing(stream, &status) == CUDA_SUCCESS && status != CU_STREAM_CAPTURE_STATUS_NONE;
}

bool is_query(CallKind kind) {
  return kind == CallKind::event_query || kind == CallKind::stream_query;
}

bool is_wait(CallKind kind) {
  return kind == CallKind::device_wait || kind == CallKind::stream_wait || kind == CallKind::event_wait;
}

bool passes_turnstile(const DriverFunction& function) {
  return function.effect < Effect::creates_event && !is_wait(function.kind) && !is_query(function.kind);
}

bool is_only_logged(const DriverFunction& function) {
  return function.name && function.effect < Effect::manages_memory;
}

std::uint32_t site_of_call(spool::ThreadLog& log, CallKind kind) {
  namespace python = spool::python;
  if (is_query(kind) || kind == CallKind::context_setup) return 0;
  const bool launches = kind == CallKind::launch || kind == CallKind::graph_launch;
  const bool is_first = launches && log.is_first_launch();
  const bool in_python = python::minor_version() != 0 && python::is_running();
  if ((in_python || python::minor_version() == 0) && (launches || kind == CallKind::copy))
    spool::sample_this_thread(log.tid());
  // A framework's own frames, dozens deep, matter only for whose events these are and what kind of worker
  // this is.
  const bool needs_native = kind == CallKind::event_record || kind == CallKind::event_elapsed ||
                            python::minor_version() == 0 || (is_first && log.tid() != getpid());
  return needs_native ? log.site() : python::site(log, 0);
}

void log_memory(spool::ThreadLog& log, records::MemoryKind kind, const CUpti_CallbackData& call,
                std::int64_t time) {
  records::Memory record{.kind = kind, .time = time};
  if (kind == records::MemoryKind::freed) {
    record.address = argument<std::uint64_t>(call, 0);
  } else if (kind != records::MemoryKind::unsized) {
    const auto* address = argument<const std::uint64_t*>(call, 0);
    record.address = address ? *address : 0;
    record.bytes = argument<std::uint64_t>(call, 8);
  }
  log.append(record);
}

void log_prefetch(spool::ThreadLog& log, Effect effect, const CUpti_CallbackData& call) {
  constexpr int location_of_device = 1;
  const int where = argument<int>(call, 16);
  log.append(records::Prefetch{
      .to_host = effect == Effect::prefetches ? where == CU_DEVICE_CPU : where != location_of_device,
      .address = argument<std::uint64_t>(call, 0),
      .bytes = argument<std::uint64_t>(call, 8)});
}

void log_call(spool::ThreadLog& log, const DriverFunction& function, const CUpti_CallbackData& call,
              CUresult result, std::int64_t end) {
  const CallKind kind = function.kind;
  records::Call record{.result = static_cast<std::uint16_t>(result),
                       .start = static_cast<std::int64_t>(*call.correlationData),
                       .end = end,
                       .api = api_id(log, function.name, kind),
                       .correlation = call.correlationId,
                       .site = entry_site};
  if (function.handle != DriverFunction::no_argument) {
    record.handle = argument<std::uint64_t>(call, function.handle);
  }
  if (kind != CallKind::context_setup && kind != CallKind::module_load) {
    const StreamArgument stream = stream_of(function, call);
    const bool is_default = stream.stream == CU_STREAM_LEGACY || stream.stream == CU_STREAM_PER_THREAD;
    if (!rejects_handle(result) || (is_default && result == CUDA_ERROR_INVALID_HANDLE)) {
      record.captured = !stream.may_ask_driver && is_capturing(stream.stream);
      if (!record.captured) record.stream = stream_id(log, stream);
    }
  }
  const bool launches = kind == CallKind::launch || kind == CallKind::graph_launch;

  if (launches) launch_reached_driver();
  if (kind == CallKind::stream_hold) spool::process.has_host_functions.store(true, std::memory_order_relaxed);
  // A framework asks this before it refuses to give the time of an unfinished event.
  if (kind == CallKind::event_query && result == CUDA_ERROR_NOT_READY && spool::python::is_running()) {
    record.site = log.site();
  } else if (record.site == 0 && log.has_tasks()) {
    log.set_task(spool::python::current_task());
  }
  if (is_query(kind)) {
    log.append_polled(spool::key_of(spool::Key::poll, record.handle, record.stream, result, record.site),
                      record);
    return;
  }
  log.append(record);
  spool::process.latest_call.store(call.correlationId, std::memory_order_relaxed);
  if (result == CUDA_SUCCESS && !record.captured) {
    if (launches || kind == CallKind::copy || kind == CallKind::memset)
      outstanding.submitted(call.correlationId, kind == CallKind::launch);
    if (kind == CallKind::device_wait || kind == CallKind::stream_wait) outstanding.waited();
  }
  if (function.memory && result == CUDA_SUCCESS)
    log_memory(log, *function.memory, call, kind == CallKind::free ? record.start : end);
  if (kind == CallKind::event_elapsed) {
    records::Elapsed elapsed{.start = argument<std::uint64_t>(call, 8),
                             .stop = argument<std::uint64_t>(call, 16)};
    if (result == CUDA_SUCCESS) std::memcpy(&elapsed.bits, argument<const float*>(call, 0), sizeof(float));
    log.append(elapsed);
  }
  if (function.effect == Effect::prefetches || function.effect == Effect::prefetches_to_location)
    log_prefetch(log, function.effect, call);
  // CUPTI takes some 20 ms over the first managed allocation that it watches.
  if (function.effect == Effect::manages_memory && std::exchange(starts_migrations, false))
    log.append(records::Overhead{.start = record.start, .end = end, .tid = log.tid()});
  self_timing.leave(log, record);
}

void log_creation(Effect effect, const CUpti_CallbackData& call) {
  const spool::CurrentLog log;
  if (!log) return;
  if (effect == Effect::creates_graph) {
    return describe_graph(*log, *argument<const CUgraphExec*>(call, 0), argument<CUgraph>(call, 8));
  }
  const bool untimed =
      effect == Effect::opens_event || (argument<unsigned>(call, 8) & CU_EVENT_DISABLE_TIMING) != 0;
  log->append(records::Created{.object = untimed ? records::Object::untimed_event : records::Object::event,
                               .time = spool::now(),
                               .handle = *argument<const std::uint64_t*>(call, 0)});
}

void apply_effect(Effect effect, const CUpti_CallbackData& call, CUresult result) {
  // A capture that went wrong ends too.
  if (effect == Effect::ends_capture &&
      (result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED || result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED))
    --open_captures;
  if (effect == Effect::finds_code && result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_FOUND)
    watch_runtime_launches();
  if (result != CUDA_SUCCESS) return;
  const bool follows_profiler = spool::process.control->range == records::CaptureRange::profiler_api;
  switch (effect) {
    case Effect::creates_event:
    case Effect::opens_event:
      if (spool::recording()) log_creation(effect, call);
      break;
    case Effect::creates_graph: log_creation(effect, call); break;
    case Effect::ends_context:
    case Effect::ends_stream: forget_streams(); break;
    case Effect::begins_capture: ++open_captures; break;
    case Effect::ends_capture: --open_captures; break;
    case Effect::starts_profiler:
      if (follows_profiler && !profiler_started.exchange(true)) open_range();
      break;
    case Effect::stops_profiler:
      if (follows_profiler && profiler_started.exchange(false)) spool::close_range();
      break;
    default: break;
  }
}

void prepare_for_managed_memory() {
  const std::int64_t start = spool::now();
  starts_migrations = expect_migrations();
  if (const spool::CurrentLog log; log && starts_migrations)
    log->append(records::Overhead{.start = start, .end = spool::now(), .tid = log->tid()});
}

void enter_call(const DriverFunction& function, const CUpti_CallbackData& call) {
  *call.correlationData = 0;
  note_calling_thread();
  if (function.effect == Effect::manages_memory) prepare_for_managed_memory();
  if (passes_turnstile(function)) turnstile::enter(is_only_logged(function));
  if (function.kind == CallKind::graph_launch || function.effect == Effect::creates_graph) note_graph();
  if (function.effect >= Effect::creates_event || !spool::recording()) return;
  self_timing.enter();
  if (const spool::CurrentLog log; log) {
    self_timing.slow_paths = log->slow_paths();
    entry_site = site_of_call(*log, function.kind);
    if (experiment::is_on())
      log->note_visit(entry_site, experiment::before_call(*log, function, stream_of(function, call)));
  } else {
    entry_site = 0;
  }
  *call.correlationData = spool::now();
}

void leave_call(const DriverFunction& function, const CUpti_CallbackData& call) {
  const CUresult result = *static_cast<const CUresult*>(call.functionReturnValue);
  if (const auto start = static_cast<std::int64_t>(*call.correlationData);
      start > followed_since.load(std::memory_order_relaxed)) {
    const std::int64_t end = spool::now();
    if (const spool::CurrentLog log; log && start <= end) log_call(*log, function, call, result, end);
  }
  if (experiment::is_on() && function.kind == CallKind::event_record) experiment::after_event_record();
  if (function.kind == CallKind::module_load && result != CUDA_SUCCESS) watch_runtime_launches();
  if (function.effect != Effect::none) apply_effect(function.effect, call, result);
  turnstile::leave();
  if ((is_wait(function.kind) || function.kind == CallKind::copy) && result == CUDA_SUCCESS)
    flush_if_exiting();
}

/// The recorder was loaded in the middle of this call, so CUPTI does not report it.
void log_driver_start() {
  if (!spool::recording()) return;
  if (const spool::CurrentLog log; log) {
    log->append(records::Call{
        .start = init_start, .end = spool::now(), .api = api_id(*log, "cuInit", CallKind::context_setup)});
  }
}

// By number and shape, since they are newer than the oldest headers that build the recorder.
constexpr auto state_domain = static_cast<CUpti_CallbackDomain>(6);
constexpr CUpti_CallbackId fatal_error = 1;
struct Notification {
  CUptiResult result;
  const char* message;
};

void on_callback(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (domain == state_domain) {
    const char* message = static_cast<const Notification*>(data)->message;
    return spool::note(records::Topic::cupti_stopped, 0, message ? message : "");
  }
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) return log_driver_start();
  if (domain == CUPTI_CB_DOMAIN_RUNTIME_API)
    return on_runtime_launch(*static_cast<const CUpti_CallbackData*>(data));
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API || id >= functions.size() || !functions[id].name) return;
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  const int saved_errno = errno;
  if (call.callbackSite == CUPTI_API_ENTER) {
    enter_call(functions[id], call);
  } else {
    leave_call(functions[id], call);
  }
  errno = saved_errno;
}

bool enable_callback(std::uint32_t id) {
  return succeeded(cuda.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id),
                   functions[id].name);
}

}  // namespace

std::uint32_t api_id(spool::ThreadLog& log, const char* name, CallKind kind) {
  const std::uint64_t key = spool::key_of(spool::Key::api, reinterpret_cast<std::uintptr_t>(name));
  if (const std::uint32_t id = log.known(key)) return id;
  const std::uint32_t id = log.define(key);
  log.append(records::Api{.id = id, .kind = kind}, name);
  return id;
}

bool follow_calls(std::int64_t start) {
  followed_since = init_start = start;
  open_captures = 0;
  if (!succeeded(cuda.cuptiSubscribe(&subscriber, on_callback, nullptr), "subscribing")) return false;
  cuda.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CU_INIT_FINISHED);
  cuda.cuptiEnableCallback(1, subscriber, state_domain, fatal_error);
  follow_runtime_launches(subscriber);
  turnstile::reset(subscriber);
  // Going by name finds the functions that a newer CUPTI has and these headers lack.
  for (std::uint32_t id = 1; id < functions.size(); ++id) {
    const char* name = nullptr;
    if (cuda.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS || !name) continue;
    if (const std::optional<DriverFunction> function = driver_function(name)) {
      functions[id] = *function;
      if (is_only_logged(*function) && passes_turnstile(*function)) turnstile::add_callback(id);
      if (!is_only_logged(*function) && !enable_callback(id)) return false;
    }
  }
  return true;
}

bool follow_logged_calls() {
  if (followed_since == records::never) followed_since = spool::now();
  // A thread may be inside a wait at any time, so these stay on.
  for (std::uint32_t id = 1; id < functions.size(); ++id) {
    if (is_only_logged(functions[id]) && !passes_turnstile(functions[id]) && !enable_callback(id))
      return false;
  }
  return turnstile::keep_callbacks_on();
}

void ignore_logged_calls() {
  followed_since = records::never;
}

bool is_any_stream_capturing() {
  return open_captures.load(std::memory_order_relaxed) > 0;
}

void stop_following_calls() {
  if (subscriber) cuda.cuptiUnsubscribe(std::exchange(subscriber, nullptr));
}

}  // namespace truelap::inject
