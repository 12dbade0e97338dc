#pragma once

// A kernel that only moves memory, for the examples that print a bandwidth.

#include "demo.h"

__global__ void add_one(float4* data, size_t count) {
  for (size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const float4 old = data[i];
    data[i] = {old.x + 1, old.y + 1, old.z + 1, old.w + 1};
  }
}

// Prints the bandwidth of a buffer of this size, counting each of its bytes as moved `moves` times a launch.
inline void print_bandwidth(size_t bytes, int launches, int moves) {
  float4* data = nullptr;
  check(cudaMalloc(&data, bytes));
  check(cudaMemset(data, 0, bytes));
  const cudaEvent_t start = new_event(), stop = new_event();
  const auto launch = [&] { add_one<<<2048, 256>>>(data, bytes / sizeof *data); };
  launch();
  check(cudaDeviceSynchronize());
  for (int i = 0; i < repeats; ++i) {
    check(cudaEventRecord(start));
    for (int j = 0; j < launches; ++j) launch();
    check(cudaEventRecord(stop));
    const float milliseconds = wait_for_time(start, stop);
    std::printf("%.4f ms, %.1f GB/s\n", milliseconds, 1e-6 * bytes * launches * moves / milliseconds);
  }
}
