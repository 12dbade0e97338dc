// The textbook loop. The host is far ahead; the only gaps are the GPU's own, between one kernel and the next.
#include "busy.h"

int main() {
  warm_up();
  const auto start = Clock::now();
  for (int round = 0; round < 400; ++round) busy<<<1, 1>>>(15'000);
  cudaDeviceSynchronize();
  std::printf("%.5f ms a launch\n", Milliseconds(Clock::now() - start).count() / 400);
}
