#include "tests/capture/target/mistakes.h"

#include <cupti.h>

#include <chrono>
#include <map>
#include <thread>

#include "tests/capture/target/gpu.h"

namespace truelap::target {
namespace {

using Steady = std::chrono::steady_clock;

constexpr int rounds = 5;
constexpr std::int64_t kernel_ns = 2'000'000;

template <class Work>
[[gnu::always_inline]] inline double on_host(Work work) {
  const auto start = Steady::now();
  work();
  return std::chrono::duration<double, std::milli>(Steady::now() - start).count();
}

template <class Work>
float on_events(Work work) {
  static CUevent start = new_event(), stop = new_event();
  check(cuEventRecord(start, nullptr));
  work();
  check(cuEventRecord(stop, nullptr));
  check(cuEventSynchronize(stop));
  float milliseconds = 0;
  check(cuEventElapsedTime(&milliseconds, start, stop));
  return milliseconds;
}

void no_wait(const Gpu& gpu, int /*round*/) {
  const double took = on_host([&] { gpu.spin(kernel_ns); });
  check(cuCtxSynchronize());
  std::printf("%.6f ms, %.1f items/s\n", took, 4096e3 / took);
}

void side_stream(const Gpu& gpu, int /*round*/) {
  static CUstream side = new_stream();
  std::printf("%.6f ms\n", on_events([&] { gpu.spin(kernel_ns, side); }));
  check(cuCtxSynchronize());
}

void bandwidth(const Gpu& gpu, int round) {
  constexpr std::size_t bytes = 1 << 20;
  CUdeviceptr scratch = 0, kept = 0;
  if (round == 0) {
    check(cuMemAlloc(&scratch, 1024 * bytes));
    check(cuMemFree(scratch));
    check(cuMemAlloc(&kept, bytes));
  }
  const float took = on_events([&] { gpu.spin(kernel_ns + 50'000L * round); });
  std::printf("%.6f ms, %.3f GB/s\n", took, 100 * bytes / 1e6 / took);
}

void gaps(const Gpu& gpu, int /*round*/) {
  std::printf("%.6f ms\n", on_events([&] {
                for (int launch = 0; launch < 10; ++launch) {
                  gpu.spin(100'000);
                  std::this_thread::sleep_for(std::chrono::milliseconds(1));
                }
              }));
}

void long_kernel(const Gpu& gpu, int round) {
  if (round == 0)
    std::printf("%.6f ms\n", on_host([&] { gpu.spin(std::getenv("LONG") ? 60'000'000'000 : kernel_ns); }));
}

void profiled(const Gpu& gpu, int round) {
  CUpti_SubscriberHandle subscriber = nullptr;
  if (round == 2)
    cuptiSubscribe(
        &subscriber, [](void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) {}, nullptr);
  if (round >= 2) std::printf("%.6f ms\n", on_host([&] { gpu.spin_and_wait(1, kernel_ns); }));
}

}  // namespace

void make_mistake(const std::string& name) {
  const std::map<std::string, void (*)(const Gpu&, int)> all{
      {"no_wait", no_wait}, {"side_stream", side_stream}, {"bandwidth", bandwidth},
      {"gaps", gaps},       {"profiled", profiled},       {"long_kernel", long_kernel}};
  const Gpu gpu;
  gpu.spin_and_wait(1);
  for (int round = 0; round < rounds; ++round) all.at(name)(gpu, round);
}

}  // namespace truelap::target
