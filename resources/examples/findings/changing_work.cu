// The sort is in place, so every launch but the first is given sorted rows.

#include <vector>

#include "demo.h"

constexpr int rows = 1024, columns = 512;

__global__ void insertion_sort(int* values) {
  int* row = values + (blockIdx.x * blockDim.x + threadIdx.x) * columns;
  for (int i = 1; i < columns; ++i) {
    const int value = row[i];
    int place = i;
    for (; place > 0 && row[place - 1] > value; --place) row[place] = row[place - 1];
    row[place] = value;
  }
}

int main(int argc, char** argv) {
  const bool fixed = is_fixed(argc, argv);
  std::vector<int> input(rows * columns);
  for (size_t i = 0; i < input.size(); ++i) input[i] = -static_cast<int>(i);
  int* values = nullptr;
  check(cudaMalloc(&values, input.size() * sizeof(int)));
  const cudaEvent_t start = new_event(), stop = new_event();
  for (int i = 0; i <= repeats; ++i) {
    if (fixed || i == 0)
      check(cudaMemcpy(values, input.data(), input.size() * sizeof(int), cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
    if (i > 0) check(cudaEventRecord(start));
    insertion_sort<<<rows / 32, 32>>>(values);
    if (i == 0) continue;  // The warm-up.
    check(cudaEventRecord(stop));
    std::printf("%.4f ms\n", wait_for_time(start, stop));
  }
}
