// native graphs|managed|host_threads|children: prints a digest of what its kernels made.

#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

#include "../../../resources/examples/check.h"

constexpr unsigned count = 1 << 16, rounds = 200;

__global__ void stir(unsigned* values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = values[i] * 1664525 + i;
}

// Runs `round` again and again on a stream of its own, with a host timer round each.
template <class Round>
void work(bool is_managed, Round round) {
  unsigned* values = nullptr;
  check(is_managed ? cudaMallocManaged(&values, count * sizeof *values)
                   : cudaMalloc(&values, count * sizeof *values));
  cudaStream_t stream;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaMemsetAsync(values, 0, count * sizeof *values, stream));
  std::chrono::duration<double, std::milli> total{};
  for (unsigned i = 0; i < rounds; ++i) {
    const auto begin = std::chrono::steady_clock::now();
    round(values, stream);
    check(cudaStreamSynchronize(stream));
    total += std::chrono::steady_clock::now() - begin;
    if (is_managed) ++values[i];
  }
  std::vector<unsigned> result(count);
  check(cudaMemcpy(result.data(), values, count * sizeof *values, cudaMemcpyDefault));
  unsigned long long digest = 0;
  for (const unsigned value : result) digest = digest * 31 + value;
  std::printf("%.3f ms\nresult %llx\n", total.count(), digest);
}

void launch(unsigned* values, cudaStream_t stream) {
  stir<<<count / 256, 256, 0, stream>>>(values);
}

void launch_as_graph(unsigned* values, cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < 10; ++i) launch(values, stream);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&ready, graph, 0));
  check(cudaGraphLaunch(ready, stream));
  check(cudaGraphExecDestroy(ready));
  check(cudaGraphDestroy(graph));
}

void launch_beside_a_child(unsigned* values, cudaStream_t stream) {
  launch(values, stream);
  const pid_t child = fork();
  if (child == 0) _exit(std::chrono::steady_clock::now().time_since_epoch().count() > 0 ? 0 : 1);
  int status = -1;
  if (waitpid(child, &status, 0) != child || status != 0) std::exit(1);
}

int main(int argc, char** argv) {
  const std::string name = argc == 2 ? argv[1] : "";
  if (name == "graphs") work(false, launch_as_graph);
  if (name == "managed") work(true, launch);
  if (name == "children") work(false, launch_beside_a_child);
  std::vector<std::thread> threads(name == "host_threads" ? 8 : 0);
  for (std::thread& thread : threads) thread = std::thread([] { work(false, launch); });
  for (std::thread& thread : threads) thread.join();
}
