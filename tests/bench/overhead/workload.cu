// What overhead.py times under each tool, in nanoseconds.
//
//   workload            the small figures, in turns
//   workload LAUNCHES   that many empty launches at full rate, with the process's memory along the way

#include <cuda_profiler_api.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <vector>

#include "turns.h"

using Clock = std::chrono::steady_clock;

__global__ void empty() {}

__global__ void spin(long long nanoseconds) {
  long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  } while (now - start < nanoseconds);
}

void wait() {
  if (cudaDeviceSynchronize() != cudaSuccess) std::exit(1);
}

template <class Step>
double nanoseconds_each(int count, Step step) {
  const auto begin = Clock::now();
  for (int i = 0; i < count; ++i) step();
  return std::chrono::duration<double, std::nano>(Clock::now() - begin).count() / count;
}

// Batches fit in the launch queue. The mean makes a tool pay for its buffer changes and flushes; the fastest
// tenth shows its cost without the machine's noise.
void print_launch(FILE* figures) {
  constexpr int warm_up = 5;
  std::vector<double> batches(warm_up + 45);
  for (double& batch : batches) {
    batch = nanoseconds_each(500, [] { empty<<<1, 1>>>(); });
    wait();
  }
  batches.erase(batches.begin(), batches.begin() + warm_up);
  std::sort(batches.begin(), batches.end());
  std::fprintf(figures, "launch %.1f ",
               std::accumulate(batches.begin(), batches.end(), 0.0) / batches.size());
  std::fprintf(figures, "quiet_launch %.1f ", batches[batches.size() / 10]);
}

// The mean of the middle half, since readings come in steps of 32 ns.
double queued_reading() {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<float> readings(100);
  for (float& reading : readings) {
    spin<<<1, 1>>>(100'000);
    cudaEventRecord(start);
    spin<<<1, 1>>>(10'000);
    cudaEventRecord(stop);
    wait();
    cudaEventElapsedTime(&reading, start, stop);
  }
  std::sort(readings.begin(), readings.end());
  return std::accumulate(readings.begin() + 25, readings.begin() + 75, 0.0) / 50 * 1e6;
}

// With a launch after every few reads, so that none is taken for a polling loop's.
double clock_read() {
  constexpr int rounds = 3000;
  double sum = 0;
  for (int round = 0; round < rounds; ++round) {
    empty<<<1, 1>>>();
    sum += nanoseconds_each(7, [] { Clock::now(); }) * 7 / 8;
  }
  wait();
  return sum / rounds;
}

double resident_megabytes() {
  long size = 0, resident = 0;
  std::FILE* file = std::fopen("/proc/self/statm", "r");
  if (!file || std::fscanf(file, "%ld %ld", &size, &resident) != 2) std::exit(1);
  std::fclose(file);
  return resident * 4096 / 1e6;
}

void flood(int launches) {
  for (int tenth = 1; tenth <= 10; ++tenth) {
    for (int i = 0; i < launches / 10; ++i) empty<<<1, 1>>>();
    std::printf("megabytes_%d %.1f\n", tenth, resident_megabytes());
  }
  wait();
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  std::printf("ended %.6f\n", now.tv_sec + now.tv_nsec / 1e9);
}

int main(int argc, char** argv) {
  if (argc > 1) {
    flood(std::atoi(argv[1]));
    return 0;
  }
  cudaFree(nullptr);
  cudaProfilerStart();  // For the contenders that rest after a range.
  empty<<<1, 1>>>();
  spin<<<1, 1>>>(0);
  wait();
  cudaProfilerStop();
  usleep(1'300'000);
  take_turns([](FILE* figures) {
    print_launch(figures);
    std::fprintf(figures, "reading %.1f ", queued_reading());
    std::fprintf(figures, "clock %.1f\n", clock_read());
  });
}
