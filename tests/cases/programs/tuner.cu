// Picks the best block size for a stencil, and estimates the length of a full run.
#include <cstdio>

__global__ void diffuse(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) out[i] = in[i] + 0.2f * (in[i - 1] - 2 * in[i] + in[i + 1]);
}

int main() {
  const int n = 1 << 28, planned_steps = 1000;
  float *in, *out;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMemset(in, 0, n * sizeof(float));
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);

  float best = 1e9f;
  int best_block = 0;
  for (int block = 32; block <= 1024; block *= 2) {
    diffuse<<<n / block, block>>>(in, out, n);
    cudaDeviceSynchronize();
    cudaEventRecord(start);
    diffuse<<<n / block, block>>>(in, out, n);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float ms;
    cudaEventElapsedTime(&ms, start, stop);
    std::printf("block %4d  %8.1f us  %7.1f GB/s\n", block, 1e3 * ms, 8.0 * n / ms / 1e6);
    if (ms < best) best = ms, best_block = block;
  }
  std::printf("best: block %d; %d steps will take about %.4f s\n", best_block, planned_steps,
              planned_steps * best / 1e3);
}
