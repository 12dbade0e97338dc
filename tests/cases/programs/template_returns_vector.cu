// The timer is in a function template that returns a std:: type, and there is no debug information.
#include <vector>

#include "busy.h"

template <typename Number>
__attribute__((noinline)) std::vector<Number> measure(int rounds) {
  std::vector<Number> times;
  for (int round = 0; round < rounds; ++round) {
    const auto start = Clock::now();
    busy<<<1, 1>>>(2'000'000);
    times.push_back(Milliseconds(Clock::now() - start).count());
    cudaDeviceSynchronize();
  }
  return times;
}

int main(int argc, char**) {
  warm_up();
  for (const double time : measure<double>(4 + argc)) std::printf("%.5f ms\n", time);
}
