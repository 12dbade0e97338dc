// No wait and no warm-up round a kernel so short that it ends while its launch is still returning.
#include "busy.h"

__global__ void touch(int* cell) {
  *cell = 1;
}

int main() {
  int result, *on_device;
  cudaMalloc(&on_device, sizeof result);
  const auto start = Clock::now();
  touch<<<1, 1>>>(on_device);
  const auto stop = Clock::now();
  std::printf("kernel: %.6f ms\n", Milliseconds(stop - start).count());
  cudaMemcpy(&result, on_device, sizeof result, cudaMemcpyDeviceToHost);
}
