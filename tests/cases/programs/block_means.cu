// For each size, the mean of several readings is printed, with that size's first reading left out.
#include "busy.h"

int main() {
  cudaEvent_t first, last;
  cudaEventCreate(&first);
  cudaEventCreate(&last);
  for (int size = 1; size <= 6; ++size) {
    float total = 0;
    for (int round = 0; round <= 8; ++round) {
      cudaEventRecord(first);
      busy<<<1, 1>>>(size * 300'000 + (round == 0 ? 100'000 : 0));
      cudaEventRecord(last);
      cudaEventSynchronize(last);
      float time;
      cudaEventElapsedTime(&time, first, last);
      if (round > 0) total += time;
    }
    std::printf("size %d: %.5f ms\n", size, total / 8);
  }
}
