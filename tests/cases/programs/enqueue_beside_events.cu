// The host timer is meant to show the cost of submitting. Events inside it time the work, and both are
// printed.
#include "busy.h"

int main() {
  cudaEvent_t first, last;
  cudaEventCreate(&first);
  cudaEventCreate(&last);
  warm_up();
  const auto start = Clock::now();
  cudaEventRecord(first);
  busy<<<1, 1>>>(3'000'000);
  cudaEventRecord(last);
  const auto stop = Clock::now();
  cudaEventSynchronize(last);
  float on_gpu;
  cudaEventElapsedTime(&on_gpu, first, last);
  std::printf("GPU: %.4f ms\nCPU, to submit: %.4f ms\n", on_gpu, Milliseconds(stop - start).count());
}
