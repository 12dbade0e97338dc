// The clock is started by the main thread and stopped by a host function behind the work.
#include "busy.h"

static Clock::time_point start;

static void report(void*) {
  std::printf("%.5f ms\n", Milliseconds(Clock::now() - start).count());
}

int main() {
  warm_up();
  start = Clock::now();
  busy<<<1, 1>>>(4'000'000);
  cudaLaunchHostFunc(nullptr, report, nullptr);
  cudaDeviceSynchronize();
}
