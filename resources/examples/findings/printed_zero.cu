// The reads are well placed, but their difference is cut to whole seconds.

#include "demo.h"

int main(int argc, char** argv) {
  const bool fixed = is_fixed(argc, argv);
  warm_up();
  const auto start = Clock::now();
  spin<<<1, 1>>>(20'000'000);
  check(cudaDeviceSynchronize());
  const Milliseconds taken = Clock::now() - start;
  if (fixed) {
    std::printf("Elapsed: %.4f ms\n", taken.count());
  } else {
    std::printf("Elapsed: %d s\n", static_cast<int>(taken.count() / 1000));
  }
}
