// Five kernels of different habits, each timed again and again on data that stays in an H100's L2.

#include <cstdio>

constexpr unsigned side = 2048, count = side * side;

__device__ unsigned thread_index() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

// Streams.
__global__ void kernel0(const float* in, float* out) {
  for (unsigned i = thread_index(); i < count; i += gridDim.x * blockDim.x) out[i] = 2 * in[i];
}

// Transposes.
__global__ void kernel1(const float* in, float* out) {
  for (unsigned i = thread_index(); i < count; i += gridDim.x * blockDim.x)
    out[i] = in[i % side * side + i / side];
}

// Gathers.
__global__ void kernel2(const float* in, float* out) {
  for (unsigned i = thread_index(); i < count; i += gridDim.x * blockDim.x) out[i] = in[i * 40503U % count];
}

// Waits for each load before the next.
__global__ void kernel3(const float* in, float* out) {
  unsigned place = thread_index();
  for (int hop = 0; hop < 256; ++hop) place = (place + 16411 + static_cast<unsigned>(in[place])) % count;
  out[thread_index()] = static_cast<float>(place);
}

// Computes, so the cache hardly matters.
__global__ void kernel4(const float* in, float* out) {
  float value = in[thread_index()];
  for (int round = 0; round < 2000; ++round) value = sinf(value + 1);
  out[thread_index()] = value;
}

// A macro, so that each use is a stopwatch of its own.
#define TIME(kernel)                                                                         \
  kernel<<<64, 256>>>(in, out);                                                              \
  for (int trial = 0; trial < 5; ++trial) {                                                  \
    cudaDeviceSynchronize();                                                                 \
    cudaEventRecord(start);                                                                  \
    kernel<<<64, 256>>>(in, out);                                                            \
    cudaEventRecord(stop);                                                                   \
    cudaEventSynchronize(stop);                                                              \
    cudaEventElapsedTime(&milliseconds, start, stop);                                        \
    std::printf(#kernel " %.4f ms, %.1f GB/s\n", milliseconds, 8e-6 * count / milliseconds); \
  }

int main() {
  float *in = nullptr, *out = nullptr, milliseconds = 0;
  cudaMalloc(&in, count * sizeof(float));
  cudaMalloc(&out, count * sizeof(float));
  cudaMemset(in, 0, count * sizeof(float));
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  TIME(kernel0)
  TIME(kernel1)
  TIME(kernel2)
  TIME(kernel3)
  TIME(kernel4)
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
