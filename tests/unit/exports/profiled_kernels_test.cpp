#include "core/runs/kernel_identity.h"
#include "core/sections/sections.h"
#include "core/wording/headline.h"
#include "core/writers/writers.h"
#include "tests/unit/exports/hostile_run.h"

namespace truelap {
namespace {

/// A kernel traced at 2 ms, beside Nsight Compute's figures for it.
report::Report beside_ncu(int traced_mhz, Duration profiled, double profiled_hz,
                          std::uint32_t more_blocks = 0) {
  SyntheticProgram program;
  program.launch(2ms, SyntheticProgram::legacy, "_Z5scaleILi4EEvPf");
  for (const Time time : {Time{}, Time{1s}})
    program.draft().conditions.push_back({.time = time, .sm_mhz = traced_mhz});
  program.draft().works[0].grid = {40, 1, 1};
  const auto traced = std::move(program).finish();
  TraceBuilder table;
  table.draft().info = {RunKind::summary, "Nsight Compute"};
  Work work = traced->works[0];
  work.name = table.name("void scale<(int)4>(float *)");
  work.grid[0] += more_blocks;
  table.draft().summaries = {{table.work(work), no_id, 1, profiled, {{"SM Frequency", "Hz", profiled_hz}}}};
  return report::make_report({{traced, std::move(table).finish()}});
}

TEST(ProfiledKernels, BlameTheClockOnlyOnEvidence) {
  const auto cause = [](const report::Report& report) { return name_of(report.profiled.at(0).cause); };
  EXPECT_EQ(cause(beside_ncu(1980, 2050us, 1.98e9)), "none");
  EXPECT_EQ(cause(beside_ncu(1980, 4ms, 0.99e9)), "clock");
  EXPECT_EQ(cause(beside_ncu(1980, 6ms, 0.99e9)), "partly-clock");
  EXPECT_EQ(cause(beside_ncu(1980, 4ms, 1.98e9)), "unknown");
  EXPECT_EQ(cause(beside_ncu(990, 4ms, 1.98e9)), "unknown");
  const report::Report unsampled = beside_ncu(-1, 4ms, 0.99e9);
  EXPECT_EQ(cause(unsampled), "unknown");
  EXPECT_EQ(unsampled.summary.kernels, 1U);
  EXPECT_TRUE(unsampled.repeats.empty());
  std::ostringstream text;
  writers::write_markdown(text, sections::report_document(unsampled));
  EXPECT_THAT(text.str(), HasSubstr("Traced 2.000 ms; Nsight Compute 4.000 ms (+100.0%)"));
  EXPECT_THAT(text.str(), HasSubstr("flushes the caches"));
}

TEST(ProfiledKernels, NeedTheSameShape) {
  const report::Report report = beside_ncu(1980, 2ms, 1.98e9, 1);
  EXPECT_TRUE(report.profiled.empty());
  EXPECT_EQ(wording::notices_of(report.runs[1]).back().id, "unmatched-kernels");
}

TEST(KernelIdentity, SeesThroughEachProfilersSpelling) {
  const auto same = [](const char* a, const char* b) {
    return runs::identity_of(a).may_be(runs::identity_of(b));
  };
  EXPECT_TRUE(same("unnamed>::gemm(const float *)", "(anonymous namespace)::gemm(float const*)"));
  EXPECT_TRUE(same("void at::k<(int)4, at::<unnamed>::Add<float>, (bool)1, (unsigned long)2>(T2)",
                   "void at::k<4, at::(anonymous namespace)::Add<float>, true, 2ul>(int)"));
  EXPECT_FALSE(same("void k<float>(T1 *)", "void k<double>(double*)"));
  EXPECT_FALSE(same("k_1(int)", "k_2(int)"));
}

}  // namespace
}  // namespace truelap
