// A table of stages from consecutive reads. The stage that does not wait reads only some microseconds.
#include <sys/time.h>

#include "busy.h"

static long microseconds() {
  timeval now;
  gettimeofday(&now, nullptr);
  return now.tv_sec * 1'000'000L + now.tv_usec;
}

int main() {
  int result, *on_device;
  long marks[8];
  marks[0] = microseconds();
  crunch(3'000'000);
  marks[1] = microseconds();
  cudaMalloc(&on_device, sizeof result);
  warm_up();
  marks[2] = microseconds();
  busy<<<1, 1>>>(7'000'000);
  cudaDeviceSynchronize();
  marks[3] = microseconds();
  busy<<<1, 1>>>(3'000'000);
  marks[4] = microseconds();
  cudaMemcpy(&result, on_device, sizeof result, cudaMemcpyDeviceToHost);
  marks[5] = microseconds();
  crunch(9'000'000);
  marks[6] = microseconds();
  cudaFree(on_device);
  marks[7] = microseconds();
  const char* stages[] = {"input", "set-up", "solve", "filter", "fetch", "output", "release"};
  for (int stage = 0; stage < 7; ++stage)
    std::printf("%-8s %.6f s\n", stages[stage], (marks[stage + 1] - marks[stage]) / 1e6);
}
