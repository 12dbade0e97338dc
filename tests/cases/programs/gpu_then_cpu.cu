// A GPU timer with no wait, the copy back, then a CPU timer. Only their ratio is printed.
#include "busy.h"

int main() {
  int result, *on_device;
  cudaMalloc(&on_device, sizeof result);
  warm_up();
  for (int round = 0; round < 5; ++round) {
    const auto gpu_start = Clock::now();
    busy<<<1, 1>>>(2'000'000);
    const auto gpu_stop = Clock::now();
    cudaMemcpy(&result, on_device, sizeof result, cudaMemcpyDeviceToHost);
    const auto cpu_start = Clock::now();
    crunch(20'000);
    const auto cpu_stop = Clock::now();
    std::printf("speed-up %.1f\n", Milliseconds(cpu_stop - cpu_start) / Milliseconds(gpu_stop - gpu_start));
  }
}
