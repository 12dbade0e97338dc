// No wait, and the span holds the program's first CUDA call. Much host work comes before it.
#include "busy.h"

int main() {
  crunch(100'000'000);
  const auto start = Clock::now();
  busy<<<1, 1>>>(500'000'000);
  const auto stop = Clock::now();
  std::printf("kernel: %.4f ms\n", Milliseconds(stop - start).count());
  cudaDeviceSynchronize();
}
