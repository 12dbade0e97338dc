// Two kernels whose lengths vary from launch to launch are 2% apart, and four launches of each decide.

#include "demo.h"

// From 0.8 to 1.2 of `mean`, which is the mean of every four in a row.
static unsigned long long length_of(int launch, double mean) {
  constexpr double shares[] = {0.8, 1.2, 0.9, 1.1};
  return static_cast<unsigned long long>(mean * shares[launch % 4]);
}

int main(int argc, char** argv) {
  const int samples = is_fixed(argc, argv) ? 2000 : 4;
  const cudaEvent_t start = new_event(), stop = new_event();
  warm_up();
  double before = 0, after = 0;
  for (int i = 0; i < samples; ++i) {
    check(cudaEventRecord(start));
    spin<<<1, 1>>>(length_of(i, 510'000));
    check(cudaEventRecord(stop));
    before += wait_for_time(start, stop) / samples;
  }
  for (int i = 0; i < samples; ++i) {
    check(cudaEventRecord(start));
    spin<<<1, 1>>>(length_of(i, 500'000));
    check(cudaEventRecord(stop));
    after += wait_for_time(start, stop) / samples;
  }
  std::printf("before %.5f ms, after %.5f ms, speed-up %.4fx\n", before, after, before / after);
}
