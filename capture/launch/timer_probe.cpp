#include "capture/launch/timer_probe.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/time.h>

#include <array>
#include <cmath>
#include <ctime>
#include <utility>

#include "core/model/error.h"

namespace truelap::launch {
namespace {

constexpr const char* empty_kernel_ptx =
    ".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry empty() { ret; }\n";

Duration read_posix_clock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return std::chrono::seconds(now.tv_sec) + Duration(now.tv_nsec);
}

template <class Action>
Duration time_taken(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::steady_clock::now() - start;
}

/// Sorts `values`.
std::optional<Duration> least_difference(std::vector<Duration>& values) {
  std::sort(values.begin(), values.end());
  std::optional<Duration> least;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] != values[i - 1])
      least = std::min(least.value_or(Duration::max()), values[i] - values[i - 1]);
  }
  return least;
}

TimerFigure cost_figure(std::string name, std::vector<Duration> costs, bool with_step = false) {
  const auto step = least_difference(costs);
  return {std::move(name), with_step ? step : std::nullopt, costs[costs.size() / 2]};
}

template <class Read>
TimerFigure probe_clock(std::string name, Read read) {
  constexpr int batch = 100;
  std::vector<Duration> costs;
  std::vector<Duration> advances{0ns};
  for (int round = 0; round < 100; ++round) {
    Duration last = read();
    costs.push_back(time_taken([&] {
                      for (int i = 0; i < batch; ++i) {
                        const Duration now = read();
                        advances.push_back(std::max(0ns, now - std::exchange(last, now)));
                      }
                    }) /
                    batch);
  }
  TimerFigure figure = cost_figure(std::move(name), costs);
  // A read takes longer than a fine clock's step, which then shows only between the advances.
  figure.step = least_difference(advances);
  return figure;
}

/// The driver's API by name, so that this program needs no CUDA to build or to start.
class Driver {
 public:
  Driver() : library_(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL)) {
    if (!library_) throw Error("libcuda.so.1 does not load");
  }

  /// Looks the function up now, so that timing a call does not time the search.
  template <class... Arguments>
  auto bind(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    if (!function) throw Error(fmt::format("the driver has no {}", name));
    return [=] {
      if (const int result = function(arguments...))
        throw Error(fmt::format("{} returned error {}", name, result));
    };
  }

  template <class... Arguments>
  void* create(const char* name, Arguments... arguments) const {
    void* handle = nullptr;
    bind(name, &handle, arguments...)();
    return handle;
  }

 private:
  void* library_;
};

}  // namespace

std::vector<TimerFigure> probe_host_clocks() {
  return {probe_clock("CLOCK_MONOTONIC (steady_clock, perf_counter)",
                      [] { return read_posix_clock(CLOCK_MONOTONIC); }),
          probe_clock("CLOCK_REALTIME (system_clock, time.time)",
                      [] { return read_posix_clock(CLOCK_REALTIME); }),
          probe_clock("gettimeofday()",
                      []() -> Duration {
                        timeval now{};
                        gettimeofday(&now, nullptr);
                        return std::chrono::seconds(now.tv_sec) + std::chrono::microseconds(now.tv_usec);
                      }),
          probe_clock("clock(), which is CPU time",
                      [] { return std::clock() * (Duration(1s) / CLOCKS_PER_SEC); })};
}

std::vector<TimerFigure> probe_gpu_timers(int rounds) {
  const Driver driver;
  void* const none = nullptr;
  driver.bind("cuInit", 0U)();
  driver.bind("cuCtxSetCurrent", driver.create("cuDevicePrimaryCtxRetain", 0))();
  void* kernel =
      driver.create("cuModuleGetFunction", driver.create("cuModuleLoadData", empty_kernel_ptx), "empty");
  void* start = driver.create("cuEventCreate", 0U);
  void* stop = driver.create("cuEventCreate", 0U);
  float milliseconds = 0;
  const auto launch = driver.bind("cuLaunchKernel", kernel, 1U, 1U, 1U, 1U, 1U, 1U, 0U, none, none, none);
  const auto record_start = driver.bind("cuEventRecord", start, none);
  const auto record_stop = driver.bind("cuEventRecord", stop, none);
  const auto wait = driver.bind("cuCtxSynchronize");
  const auto elapsed = driver.bind("cuEventElapsedTime", &milliseconds, start, stop);
  const auto event_reading = [&](bool with_kernel) {
    record_start();
    if (with_kernel) launch();
    record_stop();
    wait();
    elapsed();
    return Duration(std::llround(milliseconds * 1e6));
  };

  std::array<std::vector<Duration>, 4> costs;
  for (int round = 0; round < rounds; ++round) {
    costs[0].push_back(event_reading(false));
    costs[1].push_back(event_reading(true));
    costs[2].push_back(time_taken(launch));
    costs[3].push_back(costs[2].back() + time_taken(wait));
  }
  return {cost_figure("CUDA events round nothing", costs[0], true),
          cost_figure("CUDA events round an empty kernel", costs[1], true),
          cost_figure("launching an empty kernel, on the host", costs[2]),
          cost_figure("launching it and waiting, on the host", costs[3])};
}

}  // namespace truelap::launch
