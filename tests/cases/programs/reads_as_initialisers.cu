// Both variables are declared with a clock read, and both are overwritten. Only a rate is printed.
#include "busy.h"

int main() {
  warm_up();
  auto start = Clock::now();
  auto stop = Clock::now();
  for (int step = 0; step < 200; ++step) {
    if (step == 100) start = Clock::now();
    busy<<<1, 1>>>(500'000);
    cudaDeviceSynchronize();
  }
  stop = Clock::now();
  std::printf("%.1f steps a second\n", 100e3 / Milliseconds(stop - start).count());
}
