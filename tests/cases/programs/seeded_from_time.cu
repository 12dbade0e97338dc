// time() only seeds the generator, before and after the one real timer.
#include <cstdlib>
#include <ctime>

#include "busy.h"

__attribute__((noinline)) int random_input() {
  std::srand(std::time(nullptr));
  return std::rand() % 100;
}

int main() {
  warm_up();
  const int first = random_input();
  const auto start = Clock::now();
  busy<<<1, 1>>>(2'000'000 + first);
  cudaDeviceSynchronize();
  std::printf("%.5f ms\n", Milliseconds(Clock::now() - start).count());
  busy<<<1, 1>>>(random_input());
  cudaDeviceSynchronize();
}
