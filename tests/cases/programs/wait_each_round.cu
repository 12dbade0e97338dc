// Kernels of 100 us, with a wait after each. The wait leaves the GPU idle, not the kernels' length.
#include "busy.h"

int main() {
  warm_up();
  const auto start = Clock::now();
  for (int round = 0; round < 300; ++round) {
    busy<<<1, 1>>>(100'000);
    cudaDeviceSynchronize();
    crunch(1000);
  }
  std::printf("%.4f ms\n", Milliseconds(Clock::now() - start).count());
}
