// A few hundred microseconds of the host's own computing follow the wait, inside the span.
#include "busy.h"

int main() {
  warm_up();
  for (int round = 0; round < 8; ++round) {
    const auto start = Clock::now();
    busy<<<1, 1>>>(1'000'000);
    cudaDeviceSynchronize();
    crunch(100'000);
    std::printf("%.4f ms\n", Milliseconds(Clock::now() - start).count());
  }
}
