// Timers in one function, with no debug information and no printed time. Only the kernels tell them apart.
#include "busy.h"

__global__ void rows(float* cells) {
  cells[blockIdx.x * 256 + threadIdx.x] += 1;
}
__global__ void columns(float* cells) {
  cells[threadIdx.x * 65536 + blockIdx.x] += 1;
}

int main() {
  float* cells;
  cudaMalloc(&cells, 65536 * 256 * sizeof(float));
  rows<<<65536, 256>>>(cells);
  columns<<<65536, 256>>>(cells);
  cudaDeviceSynchronize();
  const auto rows_start = Clock::now();
  for (int round = 0; round < 20; ++round) rows<<<65536, 256>>>(cells);
  cudaDeviceSynchronize();
  const Milliseconds by_rows = Clock::now() - rows_start;
  const auto columns_start = Clock::now();
  for (int round = 0; round < 20; ++round) columns<<<65536, 256>>>(cells);
  cudaDeviceSynchronize();
  const Milliseconds by_columns = Clock::now() - columns_start;
  const double megabytes = 20 * 2 * 65536 * 256 * sizeof(float) / 1e6;
  std::printf("rows %.1f GB/s\ncolumns %.1f GB/s\n", megabytes / by_rows.count(),
              megabytes / by_columns.count());
}
