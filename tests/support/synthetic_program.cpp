#include "tests/support/synthetic_program.h"

namespace truelap {
namespace {

constexpr Time never_recorded = earliest_time;

const char* api_name(ApiKind kind) {
  static const std::map<ApiKind, const char*> names{
      {ApiKind::launch, "cuLaunchKernel"},
      {ApiKind::graph_launch, "cuGraphLaunch"},
      {ApiKind::copy, "cuMemcpyAsync"},
      {ApiKind::event_record, "cuEventRecord"},
      {ApiKind::event_elapsed, "cuEventElapsedTime"},
      {ApiKind::event_wait, "cuEventSynchronize"},
      {ApiKind::stream_wait, "cuStreamSynchronize"},
      {ApiKind::device_wait, "cuCtxSynchronize"},
      {ApiKind::stream_wait_event, "cuStreamWaitEvent"},
      {ApiKind::allocate, "cuMemAlloc"},
      {ApiKind::free, "cuMemFree"},
      {ApiKind::context_setup, "cuDevicePrimaryCtxRetain"},
      {ApiKind::module_load, "cuModuleLoadData"},
  };
  const auto known = names.find(kind);
  return known == names.end() ? "cuOther" : known->second;
}

}  // namespace

SyntheticProgram::SyntheticProgram(std::string file) : file_(std::move(file)) {
  draft().info.synthetic = true;
  draft().info.tool = "Truelap's test model";
  draft().info.command = {"./bench"};
  draft().info.exit_code = 0;
  draft().processes[builder_.process(100)].name = "bench";
  threads_.push_back({time_at(1'000'000)});
  builder_.thread(0, 100);
  new_stream(StreamKind::legacy);
}

ThreadId SyntheticProgram::new_thread(const std::string& name) {
  const ThreadId thread = builder_.thread(0, 100 + static_cast<std::int64_t>(threads_.size()));
  draft().threads[thread].name = name;
  threads_.push_back({now()});
  return thread;
}

void SyntheticProgram::join(ThreadId thread) {
  sleep(std::max(0ns, threads_[thread].now - now()) + 1us);
}

StreamId SyntheticProgram::new_stream(StreamKind kind, DeviceId device) {
  while (draft().devices.size() <= device) {
    draft().devices.push_back({.ordinal = static_cast<int>(draft().devices.size()), .name = "Synthetic GPU"});
  }
  streams_.push_back(Time{});
  return builder_.stream({.device = device, .context = device, .number = 6 + streams_.size(), .kind = kind});
}

EventId SyntheticProgram::new_event() {
  events_.push_back(never_recorded);
  return static_cast<EventId>(events_.size() - 1);
}

void SyntheticProgram::spend(Duration length, const Stack& stack, State state) {
  for (Duration passed = 500us; passed < length; passed += 1ms)
    draft().samples.push_back({now() + passed, thread_, site(stack), state == State::blocked ? 0ms : 1ms,
                               state == State::collecting});
  threads_[thread_].now += length;
}

CallId SyntheticProgram::add_call(ApiKind kind, Time end, Call call) {
  if (call.site == no_id) call.site = site_;
  auto known = apis_.find(kind);
  if (known == apis_.end()) known = apis_.emplace(kind, builder_.api({api_name(kind), kind})).first;
  call.api = known->second;
  call.start = now();
  call.end = end;
  call.thread = thread_;
  threads_[thread_].now = end + 200ns;
  return draft().calls.push_back(call);
}

Time SyntheticProgram::free_at(StreamId stream) {
  const std::vector<Stream>& all = draft().streams;
  Time free = streams_[stream];
  if (all[stream].kind == StreamKind::non_blocking) return free;
  for (StreamId other = 0; other < all.size(); ++other) {
    const bool one_is_legacy =
        all[stream].kind == StreamKind::legacy || all[other].kind == StreamKind::legacy;
    if (one_is_legacy && all[other].device == all[stream].device &&
        all[other].kind != StreamKind::non_blocking) {
      free = std::max(free, streams_[other]);
    }
  }
  return free;
}

CallId SyntheticProgram::submit(WorkKind kind, std::string_view name, Duration length, StreamId stream) {
  const Time start = std::max(now() + launch_latency, free_at(stream) + queue_gap);
  streams_[stream] = start + length;
  Work work{.kind = kind, .name = builder_.name(name)};
  if (kind == WorkKind::kernel) {
    work.grid = {128, 1, 1};
    work.block = {256, 1, 1};
  }
  const CallId id = add_call(kind == WorkKind::kernel ? ApiKind::launch : ApiKind::copy, now() + call_cost,
                             {.stream = stream});
  draft().operations.push_back({start, start + length, id, stream, builder_.work(work)});
  return id;
}

CallId SyntheticProgram::launch(Duration length, StreamId stream, std::string_view name) {
  return submit(WorkKind::kernel, name, length, stream);
}

CallId SyntheticProgram::copy(Duration length, StreamId stream) {
  return submit(WorkKind::copy, "Copy DtoH", length, stream);
}

CallId SyntheticProgram::blocking_copy(Duration length) {
  const CallId id = copy(length);
  draft().calls.plain().column<&Call::end>()[id] = streams_[legacy] + wake_latency;
  threads_[thread_].now = draft().calls[id].end + 200ns;
  return id;
}

CallId SyntheticProgram::call(ApiKind kind, Duration length, std::uint16_t result, std::uint8_t flags) {
  return add_call(kind, now() + length, {.result = result, .stream = legacy, .flags = flags});
}

CallId SyntheticProgram::wait_until(ApiKind kind, Time done, const Call& call) {
  return add_call(kind, std::max(now() + 1us, done + wake_latency), call);
}

CallId SyntheticProgram::sync(DeviceId device) {
  Time done{};
  StreamId first = no_id;
  for (StreamId stream = 0; stream < streams_.size(); ++stream) {
    if (draft().streams[stream].device != device) continue;
    done = std::max(done, streams_[stream]);
    first = std::min(first, stream);
  }
  return wait_until(ApiKind::device_wait, done, {.stream = first});
}

CallId SyntheticProgram::sync_stream(StreamId stream) {
  return wait_until(ApiKind::stream_wait, streams_[stream], {.stream = stream});
}

CallId SyntheticProgram::sync_event(EventId event) {
  return wait_until(ApiKind::event_wait, events_[event], {.event = event});
}

CallId SyntheticProgram::wait_event(StreamId stream, EventId event) {
  streams_[stream] = std::max(streams_[stream], events_[event]);
  return add_call(ApiKind::stream_wait_event, now() + 1us, {.stream = stream, .event = event});
}

CallId SyntheticProgram::record(EventId event, const Stack& stack, StreamId stream) {
  events_[event] = streams_[stream] = std::max(now() + 5us, free_at(stream) + 2 * queue_gap);
  return add_call(ApiKind::event_record, now() + 2us,
                  {.stream = stream, .event = event, .site = site(stack)});
}

float SyntheticProgram::elapsed(EventId start, EventId stop) {
  std::uint16_t result = 0;
  if (std::min(events_[start], events_[stop]) == never_recorded) {
    result = 400;
  } else if (std::max(events_[start], events_[stop]) > now()) {
    result = 600;
  }
  const float value = result == 0 ? static_cast<float>(ns(events_[stop] - events_[start]) / 1e6) : 0;
  const CallId id = add_call(ApiKind::event_elapsed, now() + 1us, {.result = result});
  draft().elapsed_times.push_back({id, start, stop, std::bit_cast<std::uint32_t>(value)});
  return value;
}

SiteId SyntheticProgram::site(const Stack& stack) {
  const bool is_python = file_.ends_with(".py");
  Site result;
  for (const Line& line : stack.lines) {
    result.frames.push_back(builder_.frame({.kind = is_python ? FrameKind::python : FrameKind::native,
                                            .function = line.function,
                                            .file = line.file.empty() ? "/src/" + file_ : line.file,
                                            .line = line.number,
                                            .module = is_python ? "" : "/src/bench",
                                            .offset = line.number * 16ULL}));
  }
  return builder_.site(result);
}

Duration SyntheticProgram::read_clock(const Stack& stack, ClockKind kind, Duration step) {
  HostClock clock{"clock_gettime", "CLOCK_MONOTONIC", kind, step};
  Duration value = now().time_since_epoch();
  if (kind == ClockKind::settable) {
    clock.name = "CLOCK_REALTIME";
    value += wall_offset_;
  } else if (kind != ClockKind::monotonic) {
    clock = {"clock", "", kind, step};
    value -= threads_[thread_].slept;
  }
  value -= value % step;
  draft().clock_reads.push_back({now(), value, thread_, builder_.clock(clock), site(stack)});
  threads_[thread_].now += 137ns;
  return value;
}

Duration SyntheticProgram::subtract(Duration stop, Duration start, const Stack& stack) {
  const std::vector<Duration>& values = draft().clock_reads.plain().column<&ClockRead::value>();
  const auto read_of = [&values](Duration value) {
    return static_cast<ClockReadId>(values.rend() - std::find(values.rbegin(), values.rend(), value) - 1);
  };
  draft().subtractions.push_back({read_of(stop), read_of(start), site(stack)});
  return stop - start;
}

void SyntheticProgram::sleep(Duration length) {
  threads_[thread_].now += length;
  threads_[thread_].slept += length;
}

void SyntheticProgram::print(const std::string& text) {
  draft().output.push_back({now(), false, text});
}

}  // namespace truelap
