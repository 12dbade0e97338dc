// The reads are well placed, but the program keeps them as whole seconds and prints 0 or 1.
#include <sys/time.h>

#include "busy.h"

static double seconds_now() {
  timeval now;
  gettimeofday(&now, nullptr);
  return now.tv_sec + now.tv_usec / 1e6;
}

int main() {
  warm_up();
  const long start = seconds_now();
  busy<<<1, 1>>>(5'000'000);
  cudaDeviceSynchronize();
  const long taken = seconds_now() - start;
  std::printf("took %ld s\n", taken);
}
