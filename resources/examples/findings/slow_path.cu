// The copy is meant to overlap the kernel, but from pageable memory it holds the host until it is done.

#include <vector>

#include "demo.h"

int main(int argc, char** argv) {
  const bool fixed = is_fixed(argc, argv);
  constexpr size_t bytes = 128 << 20;
  std::vector<char> on_host(bytes, 1);
  if (fixed) check(cudaHostRegister(on_host.data(), bytes, cudaHostRegisterDefault));
  void* on_device = nullptr;
  check(cudaMalloc(&on_device, bytes));
  const cudaStream_t copying = new_stream(), working = new_stream();
  check(cudaMemcpyAsync(on_device, on_host.data(), bytes, cudaMemcpyHostToDevice, copying));
  warm_up(working);
  for (int i = 0; i < repeats; ++i) {
    const auto begin = Clock::now();
    check(cudaMemcpyAsync(on_device, on_host.data(), bytes, cudaMemcpyHostToDevice, copying));
    spin<<<1, 1, 0, working>>>(12'000'000);
    check(cudaDeviceSynchronize());
    const auto end = Clock::now();
    std::printf("%.4f ms\n", Milliseconds(end - begin).count());
  }
}
