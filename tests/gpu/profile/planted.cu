// planted CAUSE SEED: a loop with one planted cause of idle time, on the line that a comment names. It runs
// with the cause inside cudaProfilerStart and Stop, then without it, and prints both times for a step.

#include <cuda_profiler_api.h>

#include <chrono>
#include <cstdio>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <vector>

__global__ void advance(float* cells, int rounds) {
  float& cell = cells[blockIdx.x * blockDim.x + threadIdx.x];
  for (int round = 0; round < rounds; ++round) cell = cell * 0.999f + __sinf(cell);
}

float* cells;
int rounds, period;
double amount;
std::vector<char> table;

void crunch(double milliseconds) {
  volatile double sum = 0;
  for (int step = 0; step < milliseconds * 400'000; ++step) sum = sum + step;
}

void with_host(int steps, bool planted) {
  for (int step = 0; step < steps; ++step) {
    crunch(planted * 6 * amount);  // host
    advance<<<16384, 256>>>(cells, rounds);
    cudaDeviceSynchronize();
  }
}

void with_checkpoint(int steps, bool planted) {
  const std::chrono::duration<double> writing(planted * 0.04 * amount);
  for (int step = 0; step < steps; ++step) {
    advance<<<16384, 256>>>(cells, rounds);
    cudaDeviceSynchronize();
    if (step % period == 1) std::this_thread::sleep_for(writing);  // checkpoint
  }
}

void with_wait(int steps, bool planted) {
  float residual = 0;
  for (int step = 0; step < steps; ++step) {
    for (int sweep = 0; sweep < 50; ++sweep) {
      advance<<<16384, 256>>>(cells, rounds / 50);
      if (planted) cudaMemcpy(&residual, cells, sizeof residual, cudaMemcpyDeviceToHost);  // wait
    }
    cudaMemsetAsync(cells, 0, 1024);
  }
}

void with_pageable(int steps, bool planted) {
  for (int step = 0; step < steps; ++step) {
    if (planted) cudaMemcpyAsync(cells, table.data(), table.size(), cudaMemcpyHostToDevice);  // pageable
    advance<<<16384, 256>>>(cells, rounds);
    cudaDeviceSynchronize();
  }
}

void with_allocation(int steps, bool planted) {
  void* scratch = nullptr;
  for (int step = 0; step < steps; ++step) {
    if (planted) cudaMalloc(&scratch, 2e9 * amount), cudaFree(scratch);  // allocation
    advance<<<16384, 256>>>(cells, rounds);
    cudaDeviceSynchronize();
  }
}

void with_nothing(int steps, bool) {
  for (int step = 0; step < steps; ++step) advance<<<16384, 256>>>(cells, rounds);
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::map<std::string, void (*)(int, bool)> loops{
      {"host", with_host},         {"checkpoint", with_checkpoint}, {"wait", with_wait},
      {"pageable", with_pageable}, {"allocation", with_allocation}, {"none", with_nothing}};
  const auto loop = loops.at(argv[1]);
  std::mt19937 random(std::stoi(argv[2]) * 100 + std::string(argv[1]).size());
  rounds = 1500 + random() % 2000;
  period = 4 + random() % 3;
  amount = 0.5 + random() % 100 / 100.0;
  table.resize(32e6 * amount);
  cudaMalloc(&cells, 64 << 20);
  const auto mean_step = [loop](int steps, bool planted) {
    const auto start = std::chrono::steady_clock::now();
    loop(steps, planted);
    cudaDeviceSynchronize();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / steps;
  };
  mean_step(4, true);
  cudaProfilerStart();
  const double with = mean_step(5 * period, true);
  cudaProfilerStop();
  std::printf("{\"with_ns\": %.0f, \"without_ns\": %.0f, \"period\": %d}\n", with, mean_step(12, false),
              period);
}
