// Short kernels in a loop. Tracing slows each launch, so the recorded figure is far from the program's own.
#include "busy.h"

int main() {
  cudaEvent_t first, last;
  cudaEventCreate(&first);
  cudaEventCreate(&last);
  warm_up();
  cudaEventRecord(first);
  for (int round = 0; round < 200; ++round) busy<<<1, 1>>>(1000);
  cudaEventRecord(last);
  cudaEventSynchronize(last);
  float time;
  cudaEventElapsedTime(&time, first, last);
  std::printf("%.1f launches a millisecond\n", 200 / time);
}
