// recorded_target SCENARIO [ARGUMENT]: the programs that the recorder's tests record. Each prints what it
// saw, for the test to compare with the capture.

#include <cudaProfiler.h>
#include <cupti.h>
#include <nvtx3/nvToolsExt.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <chrono>
#include <cinttypes>
#include <csignal>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include <iostream>
#include "tests/capture/target/gpu.h"
#include "tests/capture/target/hazards.h"
#include "tests/capture/target/mistakes.h"
#include "tests/capture/target/switching.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" CUresult cuLaunchKernelEx_ptsz(const CUlaunchConfig*, CUfunction, void**, void**);

namespace truelap::target {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::string argument;

void say(std::int64_t first, std::int64_t second = 0) {
  std::printf("%" PRId64 " %" PRId64 "\n", first, second);
}

std::int64_t nanoseconds(const timespec& time) {
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

void events() {
  const Gpu gpu;
  gpu.spin_and_wait(1);
  for (const std::int64_t length : {10'000, 100'000, 1'000'000, 30'000'000}) {
    CUevent start = new_event();
    CUevent stop = new_event();
    check(cuEventRecord(start, nullptr));
    gpu.spin(length);
    check(cuEventRecord(stop, nullptr));
    check(cuEventSynchronize(stop));
    float elapsed = 0;
    check(cuEventElapsedTime(&elapsed, start, stop));
    say(length, std::bit_cast<std::uint32_t>(elapsed));
    check(cuEventDestroy(start));
    check(cuEventDestroy(stop));
  }
}

void failures() {
  const Gpu gpu;
  CUevent start = new_event();
  CUevent stop = new_event();
  float elapsed = 0;
  say(cuEventElapsedTime(&elapsed, start, stop));
  check(cuEventRecord(start, nullptr));
  gpu.spin(200'000'000);
  check(cuEventRecord(stop, nullptr));
  say(cuEventElapsedTime(&elapsed, start, stop));
  say(gpu.try_spin(1000, nullptr, 2048));
  check(cuEventRecord(new_event(CU_EVENT_DISABLE_TIMING), nullptr));
  check(cuCtxSynchronize());
}

struct Timer {
  [[gnu::noinline]] static std::int64_t read() {
    const volatile std::int64_t value = read_inlined();  // Prevents a tail call.
    return value;
  }
  [[gnu::always_inline]] static std::int64_t read_inlined() {
    return Clock::now().time_since_epoch().count();
  }
};

void clocks() {
  const Gpu gpu;
  timespec time{};
  timeval day{};
  rusage usage{};
  for (int round = 0; round < 3; ++round) {
    say(__LINE__, (clock_gettime(CLOCK_MONOTONIC_COARSE, &time), nanoseconds(time)));
    say(__LINE__, (gettimeofday(&day, nullptr), nanoseconds({day.tv_sec, day.tv_usec * 1000})));
    say(__LINE__, clock() * 1000);
    say(__LINE__, ::time(nullptr) * 1'000'000'000);
    say(__LINE__, (timespec_get(&time, TIME_UTC), nanoseconds(time)));
    say(__LINE__, (getrusage(RUSAGE_SELF, &usage),
                   nanoseconds({usage.ru_utime.tv_sec + usage.ru_stime.tv_sec,
                                (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000})));
    say(__LINE__, Timer::read());
    say(__LINE__, Timer::read());
    say(__LINE__, Timer::read_inlined());
    gpu.spin_and_wait(1, 100'000);
  }
  errno = EDOM;
  Timer::read();
  if (errno != EDOM || clock_gettime(9999, &time) != -1 || errno != EINVAL) std::exit(1);
}

void streams() {
  const Gpu gpu;
  CUdeviceptr memory = 0;
  check(cuMemAlloc(&memory, 4096));
  CUstream side = new_stream();
  CUevent ready = new_event();
  gpu.spin(1000);
  gpu.spin(1000, new_stream(CU_STREAM_DEFAULT));
  gpu.spin(1000, side);
  std::int64_t length = 1000;
  void* arguments[] = {&length};
  const CUlaunchConfig config{1, 1, 1, 1, 1, 1};
  check(cuLaunchKernelEx_ptsz(&config, gpu.kernel, arguments, nullptr));
  check(cuMemsetD8Async(memory, 0, 4096, side));
  check(cuEventRecord(ready, side));
  check(cuStreamWaitEvent(nullptr, ready, 0));
  char bytes[512];
  check(cuMemcpyDtoH(bytes, memory, sizeof bytes));
  check(cuMemcpyDtoH(bytes, memory, 0));
  check(cuStreamSynchronize(side));
  check(cuCtxSynchronize());
  check(cuMemFree(memory));
}

void graphs() {
  const Gpu gpu;
  CUstream stream = new_stream();
  CUgraph graph = nullptr;
  CUgraphExec three_kernels = nullptr;
  CUgraphExec nothing = nullptr;
  check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  for (int kernel = 0; kernel < 3; ++kernel) gpu.spin(10'000, stream);
  check(cuStreamEndCapture(stream, &graph));
  check(cuGraphInstantiateWithFlags(&three_kernels, graph, 0));
  check(cuGraphCreate(&graph, 0));
  check(cuGraphInstantiateWithFlags(&nothing, graph, 0));
  for (CUgraphExec launched : {three_kernels, three_kernels, nothing}) check(cuGraphLaunch(launched, stream));
  check(cuStreamSynchronize(stream));
}

void threads() {
  const Gpu gpu;
  std::vector<std::jthread> workers(4);
  for (std::jthread& worker : workers) {
    worker = std::jthread([&gpu] {
      pthread_setname_np(pthread_self(), "worker");
      check(cuCtxSetCurrent(gpu.context));
      CUstream stream = new_stream();
      for (int kernel = 0; kernel < 3000; ++kernel) {
        Timer::read();
        gpu.spin(0, stream);
      }
      check(cuStreamSynchronize(stream));
    });
  }
}

void children() {
  Timer::read();
  for (const char* rank : {"0", "1"}) {
    if (fork() != 0) continue;
    setenv("RANK", rank, 1);
    if (*rank == '1') execl("/proc/self/exe", "worker", "launches", "5", nullptr);
    Gpu().spin_and_wait(3);
    _exit(0);
  }
  while (wait(nullptr) > 0) {
  }
}

void ranges() {
  const Gpu gpu;
  gpu.spin_and_wait(1);
  check(cuProfilerStart());
  nvtxRangePushA("outer");
  gpu.spin_and_wait(2);
  for (int step = 0; step < 2; ++step) {
    nvtxRangePushW(L"stép");
    gpu.spin_and_wait(3);
    nvtxRangePop();
    gpu.spin_and_wait(1);
  }
  nvtxMarkA("mark");
  const nvtxRangeId_t handed_over = nvtxRangeStartA("handed over");
  std::thread([handed_over] { nvtxRangeEnd(handed_over); }).join();
  nvtxRangePop();
  check(cuProfilerStop());
  gpu.spin_and_wait(1);
}

void polling() {
  const Gpu gpu;
  CUevent done = new_event();
  gpu.spin(100'000'000);
  check(cuEventRecord(done, nullptr));
  std::int64_t reads = 0;
  std::int64_t last = 0;
  for (; cuEventQuery(done) == CUDA_ERROR_NOT_READY; reads += 2) {
    Timer::read();
    last = Timer::read();
  }
  say(reads, last);
}

/// Ten kernels, and then the end that the argument names.
void ending() {
  const Gpu gpu;
  gpu.spin_and_wait(9);
  gpu.spin(20'000'000);
  if (argument == "return") return;
  if (argument == "_exit") _exit(3);
  if (argument == "quick_exit") std::quick_exit(3);
  check(cuCtxSynchronize());
  std::puts("ready");
  std::fflush(stdout);
  std::this_thread::sleep_for(argument == "wait" ? 60'000ms : 600ms);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::raise(std::stoi(argument));
}

/// Killed while the queue holds seconds of work. Its one clock read marks the moment.
void saturated() {
  const Gpu gpu;
  gpu.spin_and_wait(1);
  for (int kernel = 0; kernel < 400; ++kernel) gpu.spin(5'000'000);
  std::this_thread::sleep_for(std::chrono::milliseconds(std::stoi(argument)));
  Timer::read();
  std::raise(SIGKILL);
}

/// One kernel every 20 ms for as many milliseconds as the argument says.
void steady() {
  const Gpu gpu;
  for (int left = std::stoi(argument); left > 0; left -= 20) {
    Timer::read();
    gpu.spin_and_wait(1, 20'000'000);
  }
}

/// One stopwatch, with a seed and a signal handler's read of the same clock inside it.
void stray_reads() {
  const Gpu gpu;
  static volatile std::int64_t heartbeat = 0;
  std::signal(SIGALRM, [](int) { heartbeat = Timer::read(); });
  for (int round = 0; round < 5; ++round) {
    const std::int64_t start = Timer::read();
    gpu.spin(1'000'000);
    std::srand(::time(nullptr));
    std::raise(SIGALRM);
    check(cuCtxSynchronize());
    say(1'000'000'000 / (Timer::read() - start), heartbeat != 0);
  }
}

[[gnu::noinline]] void crunch() {
  for (volatile int step = 0; step < 5'000'000;) step = step + 1;
}

/// Two statements between its CUDA calls, so that only samples can tell which is slow.
void host_work() {
  const Gpu gpu;
  for (int step = 0; step < 20; ++step) {
    gpu.spin_and_wait(1);
    say(step);
    crunch();
  }
}

/// A server. Each line of its input is a request and a count, and is printed once it has been served.
void serve() {
  const Gpu gpu;
  const auto timed_launch = [&gpu] {
    const std::int64_t start = Timer::read();
    gpu.spin_and_wait(1, 0);
    [[maybe_unused]] const volatile std::int64_t reading = Timer::read() - start;
  };
  std::string request;
  for (int count = 0; std::cin >> request >> count;) {
    if (request == "range") check(cuProfilerStart());
    for (int done = 0; done < count; ++done) {
      if (request != "threads") {
        timed_launch();
      } else {
        std::jthread([&] { check(cuCtxSetCurrent(gpu.context)), timed_launch(); });
      }
    }
    if (request == "range") check(cuProfilerStop());
    std::cout << request << ' ' << count << std::endl;
  }
}

void own_cupti() {
  const Gpu gpu;
  gpu.spin_and_wait(4);
  CUpti_SubscriberHandle subscriber = nullptr;
  const auto ignore = [](void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) {};
  say(argument == "finalize" ? cuptiFinalize() : cuptiSubscribe(&subscriber, ignore, nullptr));
  gpu.spin_and_wait(2);
}

void launches() {
  Gpu().spin_and_wait(std::stoi(argument), 0);
  std::printf("launched %s\n", argument.c_str());
}

}  // namespace
}  // namespace truelap::target

int main(int argc, char** argv) try {
  using namespace truelap::target;
  const std::map<std::string, void (*)()> scenarios{
      {"events", events},
      {"failures", failures},
      {"clocks", clocks},
      {"streams", streams},
      {"graphs", graphs},
      {"threads", threads},
      {"children", children},
      {"ranges", ranges},
      {"round_ranges", [] { work_round_ranges(argument == "graphs"); }},
      {"busy_ranges", work_through_ranges},
      {"late_graph", [] { make_a_late_graph(argument); }},
      {"managed", use_managed_memory},
      {"polling", polling},
      {"ending", ending},
      {"saturated", saturated},
      {"steady", steady},
      {"serve", serve},
      {"own_cupti", own_cupti},
      {"launches", launches},
      {"stray_reads", stray_reads},
      {"host_work", host_work},
      {"mistake", [] { make_mistake(argument); }},
      {"forks", [] { fork_beside_the_loader(std::stoi(argument)); }},
      {"small_stack", [] { read_on_a_small_stack(std::stoi(argument)); }}};
  argument = argc > 2 ? argv[2] : "";
  scenarios.at(argc > 1 ? argv[1] : "")();
} catch (const std::exception&) {
  std::fputs("usage: recorded_target SCENARIO [ARGUMENT]\n", stderr);
  return 2;
}
