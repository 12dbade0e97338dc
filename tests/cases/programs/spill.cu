// Moves activations to the host while the next layer computes.
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void layer(float* x, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = x[i];
  for (int r = 0; r < rounds; ++r) v = tanhf(v) + 0.1f;
  x[i] = v;
}

int main() {
  const size_t count = 1 << 23, bytes = count * sizeof(float);
  const int layers = 8;
  std::vector<float> host(layers * count, 1.0f);
  float* device;
  cudaMalloc(&device, layers * bytes);
  cudaMemset(device, 0, layers * bytes);
  cudaStream_t streams[2];
  for (auto& s : streams) cudaStreamCreate(&s);
  layer<<<count / 256, 256>>>(device, 1);
  cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost);

  for (int pass = 0; pass < 6; ++pass) {
    auto start = std::chrono::steady_clock::now();
    for (int l = 0; l < layers; ++l) {
      layer<<<count / 256, 256, 0, streams[l % 2]>>>(device + l * count, 100);
      cudaMemcpyAsync(&host[l * count], device + l * count, bytes, cudaMemcpyDeviceToHost, streams[l % 2]);
    }
    cudaDeviceSynchronize();
    std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    std::printf("pass %d: %.3f ms, offload at %.2f GB/s\n", pass, took.count(),
                layers * bytes / took.count() / 1e6);
  }
}
