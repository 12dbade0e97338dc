#include <gmock/gmock.h>

#include "core/wording/findings.h"
#include "tests/support/synthetic_program.h"

namespace truelap {
namespace {

using testing::StartsWith;

/// Python itself lives in a folder named torch, as in a conda environment of that name.
constexpr std::string_view packages = "/opt/envs/torch/lib/python3.12/site-packages/";

std::string fix_for(const std::string& file, const std::function<void(SyntheticProgram&)>& work) {
  SyntheticProgram program(file);
  program.read_clock(10);
  work(program);
  program.read_clock(20);
  program.sync();
  const Analysis analysis = analysis::analyse(std::move(program).finish());
  const Stopwatch& stopwatch = analysis.stopwatches.at(0);
  return wording::tell(analysis, stopwatch, stopwatch.findings.at(0)).fix;
}

FrameId frame_in(SyntheticProgram& program, const std::string& file) {
  return program.builder().frame({FrameKind::python, "f", std::string(packages) + file, 1});
}

/// Launches through these files of installed packages, innermost first.
std::string fix_through(const std::vector<std::string>& files) {
  return fix_for("bench.py", [&](SyntheticProgram& program) {
    Site site;
    for (const std::string& file : files) site.frames.push_back(frame_in(program, file));
    site.frames.push_back(program.builder().frame({FrameKind::python, "main", "/src/bench.py", 15}));
    const CallId launch = program.launch(2ms);
    program.draft().calls.plain().column<&Call::site>()[launch] = program.builder().site(site);
  });
}

TEST(Dialect, IsThatOfTheFrameworkThatTheUserCalled) {
  EXPECT_EQ(fix_through({"torch/nn/linear.py"}),
            "Call torch.cuda.synchronize() before line 20, or time with CUDA events.");
  EXPECT_THAT(fix_through({"cupy/_core/core.py"}), StartsWith("Call cupy.cuda.Device().synchronize()"));
  EXPECT_THAT(fix_through({"numba_cuda/numba/cuda/dispatcher.py"}),
              StartsWith("Call numba.cuda.synchronize()"));
  EXPECT_EQ(fix_through({"jax/_src/pjit.py"}), "Call jax.block_until_ready() on the result before line 20.");
  EXPECT_THAT(fix_through({"triton/runtime/jit.py"}), testing::EndsWith("triton.testing.do_bench."));
  EXPECT_THAT(fix_through({"triton/runtime/jit.py", "torch/_inductor/output_code.py"}),
              testing::EndsWith("CUDA events."));
}

TEST(Dialect, OwesNothingToTheFolderThatPythonIsIn) {
  const auto with_kernel = [](const char* name) {
    return fix_for("bench.py", [name](SyntheticProgram& program) {
      frame_in(program, "numpy/core.py");
      program.launch(2ms, SyntheticProgram::legacy, name);
    });
  };
  EXPECT_THAT(with_kernel("saxpy"), StartsWith("Synchronise the device"));
  EXPECT_THAT(with_kernel("cupy_add__float32"), StartsWith("Call cupy."));
  EXPECT_THAT(with_kernel("at::native::gemm"), StartsWith("Call torch."));
}

TEST(Dialect, IsTheStopwatchsOwnWhereAProgramUsesTwo) {
  EXPECT_THAT(fix_for("bench.py",
                      [](SyntheticProgram& program) {
                        program.builder().name("at::native::fill");
                        program.launch(2ms, SyntheticProgram::legacy, "cupy_add__float32");
                      }),
              StartsWith("Call cupy."));
}

TEST(Dialect, TellsTheDriverApiFromTheRuntime) {
  const auto launch = [](SyntheticProgram& program) { program.launch(2ms); };
  EXPECT_THAT(fix_for("bench.cu", launch), StartsWith("Call cudaDeviceSynchronize() before line 20"));
  EXPECT_THAT(fix_for("bench.cpp",
                      [&](SyntheticProgram& program) {
                        program.builder().api({"cuModuleLoadData", ApiKind::module_load});
                        launch(program);
                      }),
              StartsWith("Call cuCtxSynchronize() before line 20"));
}

}  // namespace
}  // namespace truelap
