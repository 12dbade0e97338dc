// One request in twenty stalls on the host, so the mean says little of any of them.

#include <thread>

#include "demo.h"

int main(int argc, char** argv) {
  const bool fixed = is_fixed(argc, argv);
  constexpr int requests = 60;
  warm_up();
  Milliseconds total{};
  for (int request = 1; request <= requests; ++request) {
    const auto start = Clock::now();
    if (!fixed && request % 20 == 0) std::this_thread::sleep_for(Milliseconds(60));
    spin<<<1, 1>>>(2'000'000);
    check(cudaDeviceSynchronize());
    total += Clock::now() - start;
  }
  std::printf("Mean: %.5f ms\n", total.count() / requests);
}
