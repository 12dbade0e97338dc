// A host timer beside events, meant to show what submitting costs. With --fixed it times the work instead.

#include "demo.h"

int main(int argc, char** argv) {
  const bool fixed = is_fixed(argc, argv);
  const cudaEvent_t start = new_event(), stop = new_event();
  warm_up();
  for (int round = 0; round < repeats; ++round) {
    const auto began = Clock::now();
    check(cudaEventRecord(start));
    spin<<<1, 1>>>(4'000'000);
    check(cudaEventRecord(stop));
    if (fixed) check(cudaEventSynchronize(stop));
    const Milliseconds on_host = Clock::now() - began;
    std::printf("GPU: %.5f ms\n", wait_for_time(start, stop));
    std::printf("%s: %.5f ms\n", fixed ? "End to end" : "To submit", on_host.count());
  }
}
