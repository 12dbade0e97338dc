// The kernel's length is written into its text, so each call compiles a new one.

#include <cuda.h>

#include <string>

#include "demo.h"

static void check_driver(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  std::fprintf(stderr, "driver error %d\n", result);
  std::exit(1);
}

static CUfunction compile(long nanoseconds) {
  const std::string text = R"(.version 6.4
.target sm_75
.address_size 64
.visible .entry wait() {
  .reg .u64 now, end;
  .reg .pred early;
  mov.u64 end, %globaltimer;
  add.u64 end, end, )" + std::to_string(nanoseconds) +
                           R"(;
again:
  mov.u64 now, %globaltimer;
  setp.lt.u64 early, now, end;
  @early bra again;
  ret;
})";
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  check_driver(cuModuleLoadData(&module, text.c_str()));
  check_driver(cuModuleGetFunction(&function, module, "wait"));
  return function;
}

static void run(CUfunction function) {
  check_driver(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  check(cudaDeviceSynchronize());
}

int main(int argc, char** argv) {
  const bool fixed = is_fixed(argc, argv);
  setenv("CUDA_CACHE_DISABLE", "1", 1);  // Or a second run would find every text compiled.
  warm_up();
  const CUfunction kept = compile(1'000'000);
  run(kept);
  for (int i = 1; i <= repeats; ++i) {
    const auto begin = Clock::now();
    run(fixed ? kept : compile(1'000'000 + i));
    const auto end = Clock::now();
    std::printf("%.4f ms\n", Milliseconds(end - begin).count());
  }
}
