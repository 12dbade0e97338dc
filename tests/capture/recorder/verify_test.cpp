// `truelap verify`, and what the recorder keeps for the findings on figures.

#include "capture/launch/debug_builds.h"
#include "core/report/report.h"
#include "core/runs/run_group.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::vector<std::string_view> findings_in(const Outcome& run) {
  std::vector<std::string_view> ids;
  for (const Stopwatch& stopwatch : analysis::analyse(run.capture.runs.at(0)).stopwatches) {
    for (const Finding& finding : stopwatch.findings) ids.push_back(finding.id);
  }
  return ids;
}

class Verify : public RecordFixture, public testing::WithParamInterface<Driver> {
 protected:
  void SetUp() override { prepare(GetParam()); }

  runs::ExperimentResult result_of(Experiment experiment, const std::string& program) {
    run = shell("truelap verify --runs 2 -o out.truelap -- " + program);
    EXPECT_EQ(run.status, 0) << run.err;
    const std::vector<runs::ExperimentResult> all = report::make_report(run.capture).experiments;
    const auto found = std::ranges::find(all, experiment, &runs::ExperimentResult::experiment);
    return found == all.end() ? runs::ExperimentResult{} : *found;
  }

  Outcome run;
};

// The kernels run for 2 ms. A busy machine can only lengthen a reading, so no upper bound is asked of one.
TEST_P(Verify, AWaitMakesAHostTimerReadItsWorkAndTheProgramPrintIt) {
  const runs::Outcome outcome = result_of(Experiment::wait, "recorded_target mistake no_wait").outcomes.at(0);
  EXPECT_LT(outcome.before, 1ms);
  EXPECT_GT(outcome.after, 2ms);
  EXPECT_GT(std::stod(outcome.printed.back().second), 2);
  EXPECT_THAT(run.err, testing::StartsWith("truelap: this runs the program 4 to 11 times"));
  const report::Report report = report::make_report(run.capture);
  ASSERT_EQ(report.runs.size(), 6);
  EXPECT_EQ(runs::group_runs(report::runs_of(report)).at(0).untraced.size(), 2)
      << "experiments are no repeats";
  EXPECT_THAT(shell("truelap report out.truelap").out,
              HasSubstr("With a wait before the start and the stop (2 runs)"));
}

TEST_P(Verify, AWaitReachesEventsOnAnotherStream) {
  const runs::Outcome outcome =
      result_of(Experiment::wait, "recorded_target mistake side_stream").outcomes.at(0);
  EXPECT_LT(outcome.before, 1ms);
  EXPECT_GT(outcome.after, 1900us);
}

TEST_P(Verify, AHeldStreamReadsNoGaps) {
  const runs::ExperimentResult result = result_of(Experiment::hold, "recorded_target mistake gaps");
  EXPECT_GT(result.outcomes.at(0).before, 9ms);
  EXPECT_LT(result.outcomes.at(0).after, 1200us);
}

INSTANTIATE_TEST_SUITE_P(On, Verify, testing::Values(Driver::test_double, Driver::real),
                         [](const auto& one) { return one.param == Driver::real ? "Gpu" : "Double"; });

using VerifyOnDouble = OnDouble;

TEST_F(VerifyOnDouble, EmptiesTheCacheOutsideTheSpanOfAPrintedBandwidth) {
  const Outcome run = shell("truelap verify --runs 1 -o out.truelap -- recorded_target mistake bandwidth");
  EXPECT_THAT(findings_in(run), Contains("warm-cache")) << run.err;
  EXPECT_EQ(run.trace().devices.at(0).memory_bytes_per_second, 1'000'000'000'000);
  const runs::ExperimentResult cold = report::make_report(run.capture).experiments.at(0);
  EXPECT_EQ(cold.experiment, Experiment::cold);
  EXPECT_GT(cold.outcomes.at(0).after, 4ms) << "the double's kernels take twice as long when cold";
}

TEST_F(VerifyOnDouble, FindsPythonsLinesAgain) {
  const Outcome run = shell(R"(cat >timed.py <<END
import ctypes, time
cuda = ctypes.CDLL("libcuda.so.1")
cuda.cuInit(0)
length = ctypes.c_int64(3000000)
arguments = (ctypes.c_void_p * 1)(ctypes.addressof(length))
for _ in range(6):
    start = time.perf_counter()
    cuda.cuLaunchKernel(None, 1, 1, 1, 1, 1, 1, 0, None, arguments, None)
    print(time.perf_counter() - start, "s")
    cuda.cuCtxSynchronize()
END
    truelap verify --runs 1 -o out.truelap -- python3 timed.py)");
  EXPECT_GT(report::make_report(run.capture).experiments.at(0).outcomes.at(0).after, 3ms) << run.err;
}

TEST_F(VerifyOnDouble, GivesUpAWaitThatWouldNotEnd) {
  const Outcome run = shell(R"(truelap verify --runs 1 -o out.truelap -- bash -c '
    if [[ $TRUELAP_EXPERIMENT == 2* ]]; then export LONG=1; fi; exec recorded_target mistake long_kernel')");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(notice_ids(*run.capture.runs.at(2)), Contains("experiment-released"));
  EXPECT_THAT(run.err, HasSubstr("Not every experiment could be carried out."));
}

TEST_F(VerifyOnDouble, GivesEveryRunTheSameInputOrRefuses) {
  const std::string command =
      "truelap verify --runs 1 -o out.truelap -- sh -c 'read size && recorded_target mistake no_wait'";
  const Outcome piped = shell("echo 20 | " + command);
  EXPECT_NE(piped.status, 0);
  EXPECT_THAT(piped.err, HasSubstr("standard input is a pipe"));
  const Outcome from_file = shell("echo 20 >in; " + command + " <in");
  EXPECT_EQ(from_file.status, 0);
  EXPECT_EQ(from_file.capture.runs.size(), 3);
}

TEST_F(VerifyOnDouble, StopsAtOnceIfTheProgramFails) {
  const Outcome run = shell("truelap verify -o out.truelap -- false");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.capture.runs.size(), 2);
  EXPECT_THAT(run.err, HasSubstr("Nothing could be verified"));
}

TEST_F(OnDouble, HostTimersAreKeptUnderTheProgramsOwnProfiler) {
  EXPECT_THAT(findings_in(record("-- recorded_target mistake profiled")),
              testing::ElementsAre("profiler-active"));
}

TEST_F(OnDouble, AGraphsKernelsAreCounted) {
  const Outcome run = record("-- recorded_target graphs");
  const Outcome split = record("--graph-nodes -- recorded_target graphs");
  std::size_t kernels = operations_of(run.trace(), WorkKind::kernel).size();
  for (const Operation& graph : operations_of(run.trace(), WorkKind::graph))
    kernels += run.trace().works[graph.work].graph_kernels;
  EXPECT_EQ(kernels, operations_of(split.trace(), WorkKind::kernel).size());
}

TEST_F(OnDouble, ADebugBuildIsKnownByItsDeviceCode) {
  if (shell("command -v nvcc").status != 0) GTEST_SKIP() << "nvcc is not on the path";
  const Outcome built = shell(R"(echo '__global__ void k(float* x) { *x = sinf(*x); }' >k.cu
    nvcc -G -c k.cu -o debug.o & nvcc -lineinfo -c k.cu -o lines.o; wait)");
  EXPECT_TRUE(launch::has_only_debug_kernels(folder / "debug.o")) << built.err;
  for (const char* other : {"lines.o", "k.cu", "missing"})
    EXPECT_FALSE(launch::has_only_debug_kernels(folder / other)) << other;
}

}  // namespace
}  // namespace truelap
