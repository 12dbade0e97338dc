// Eight threads launch without a break from the start.

#include <thread>
#include <vector>

__global__ void nothing() {}

int main() {
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      cudaStream_t stream;
      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
      for (int launch = 1; launch <= 10'000; ++launch) {
        nothing<<<1, 1, 0, stream>>>();
        if (launch % 50 == 0) cudaStreamSynchronize(stream);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}
