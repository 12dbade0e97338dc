#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/model/trace_builder.h"

namespace truelap {

/// Plays a made-up CUDA program against a simple model of a GPU, for tests and benchmarks. Its trace is
/// labelled synthetic. Write the calls in the order that the program would make them:
///
///     SyntheticProgram program;
///     program.read_clock(10);
///     program.launch(2ms);
///     program.sync();
///     program.read_clock(13);
///     const auto trace = std::move(program).finish();
class SyntheticProgram {
 public:
  static constexpr Duration call_cost = 4us;       ///< Of a launch or copy call on the host.
  static constexpr Duration launch_latency = 7us;  ///< From a call's start until an idle GPU acts on it.
  static constexpr Duration queue_gap = 1us;       ///< Between two items of one stream.
  static constexpr Duration wake_latency = 4us;    ///< From the end of work until a wait returns.
  static constexpr StreamId legacy = 0;

  /// A frame of a call stack.
  struct Line {
    std::uint32_t number = 0;
    std::string function = "main";
    std::string file;  ///< A whole path, if it is not the program's file.
  };
  /// Innermost first. A bare number is that line of `main`.
  struct Stack {
    Stack(int line) : lines{{static_cast<std::uint32_t>(line)}} {}
    Stack(std::initializer_list<Line> frames) : lines(frames) {}
    std::vector<Line> lines;
  };

  /// A `file` that ends in ".py" gets Python frames.
  explicit SyntheticProgram(std::string file = "bench.cu");

  /// For what the calls below do not cover.
  TraceBuilder& builder() { return builder_; }
  Trace& draft() { return builder_.draft(); }
  SiteId site(const Stack& stack);

  /// The current thread's time.
  Time now() const { return threads_[thread_].now; }

  /// Adds a thread whose time starts at `now()`. The first thread is 0.
  ThreadId new_thread(const std::string& name = {});
  void switch_to(ThreadId thread) { thread_ = thread; }
  void join(ThreadId thread);
  StreamId new_stream(StreamKind kind, DeviceId device = 0);
  EventId new_event();

  /// Each returns the new call.
  CallId launch(Duration length, StreamId stream = legacy, std::string_view name = "kernel");
  CallId copy(Duration length, StreamId stream = legacy);
  CallId blocking_copy(Duration length);
  /// A call with no effect on the GPU: an allocation, a module load, a launch that failed or was captured.
  CallId call(ApiKind kind, Duration length, std::uint16_t result = 0, std::uint8_t flags = 0);
  CallId sync(DeviceId device = 0);
  CallId sync_stream(StreamId stream);
  CallId sync_event(EventId event);
  CallId wait_event(StreamId stream, EventId event);
  CallId record(EventId event, const Stack& stack, StreamId stream = legacy);

  /// Milliseconds; fails, and returns 0, as cudaEventElapsedTime does.
  float elapsed(EventId start, EventId stop);
  /// When the GPU reached the event's last record.
  Time time_of(EventId event) const { return events_[event]; }

  /// A CPU clock stands still during `sleep`.
  Duration read_clock(const Stack& stack, ClockKind kind = ClockKind::monotonic, Duration step = 1ns);
  /// Two values of `read_clock`, with the subtraction observed.
  Duration subtract(Duration stop, Duration start, const Stack& stack = 1);
  void switch_task(TaskId task) { draft().task_switches.push_back({now(), thread_, task}); }
  void step_settable_clock(Duration jump) { wall_offset_ += jump; }
  void sleep(Duration length);
  /// The stack of the calls that follow.
  void at(const Stack& stack) { site_ = site(stack); }
  enum class State : std::uint8_t { running, blocked, collecting };
  /// Passes time, with a sample each millisecond.
  void spend(Duration length, const Stack& stack, State state = State::running);
  void print(const std::string& text);

  std::shared_ptr<const Trace> finish() && { return std::move(builder_).finish(); }

 private:
  struct ThreadState {
    Time now{};
    Duration slept{};
  };

  CallId add_call(ApiKind kind, Time end, Call call);
  CallId submit(WorkKind kind, std::string_view name, Duration length, StreamId stream);
  CallId wait_until(ApiKind kind, Time done, const Call& call);
  Time free_at(StreamId stream);

  std::string file_;
  TraceBuilder builder_;
  std::vector<ThreadState> threads_;
  ThreadId thread_ = 0;
  SiteId site_ = no_id;
  std::vector<Time> streams_;  ///< When each has nothing left to do.
  std::vector<Time> events_;
  std::map<ApiKind, ApiId> apis_;
  Duration wall_offset_ = 1'800'000'000s;
};

}  // namespace truelap
