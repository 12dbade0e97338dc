// Tracing that is switched on and off during a run, and what it costs. On the double, and on a real GPU.

#include "core/analysis/analysis.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using testing::ElementsAre;
using testing::Pair;
using testing::SizeIs;

class Switching : public RecordFixture, public testing::WithParamInterface<Driver> {
  void SetUp() override { prepare(GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(On, Switching, testing::Values(Driver::test_double, Driver::real),
                         [](const auto& test) { return test.param == Driver::real ? "Gpu" : "Double"; });

/// What the double says is being traced.
constexpr int with_kernels = 1, with_calls = 2, with_peers = 4, all_kinds = with_kernels + with_peers;

const std::string round_ranges = "--capture-range cudaProfilerApi -- recorded_target round_ranges ";

/// How many operations each recorded call has.
std::vector<int> work_of_calls(const Outcome& run) {
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_TRUE(run.trace().info.complete) << run.err;
  std::map<CallId, int> counts;
  for (OperationId id = 0; id < run.trace().operations.size(); ++id)
    ++counts[run.trace().operations[id].call];
  counts.erase(no_id);
  std::vector<int> all;
  all.reserve(counts.size());
  for (const auto& [call, count] : counts) all.push_back(count);
  return all;
}

TEST_P(Switching, TracingRestsOutsideRangesAndLosesNothingInside) {
  const Outcome run = record(round_ranges);
  EXPECT_EQ(work_of_calls(run), std::vector(6, 1));
  if (GetParam() == Driver::test_double) {
    EXPECT_THAT(run.numbers(), ElementsAre(Pair(0, 0), Pair(0, 0)));
    EXPECT_THAT(notice_ids(run.trace()), testing::IsEmpty());
  }
}

TEST_P(Switching, GraphsAreSplitUnlessTracingStaysOn) {
  const Outcome split = record(round_ranges + "graphs"),
                whole = record("--whole-graphs " + round_ranges + "graphs");
  EXPECT_EQ(work_of_calls(split), std::vector(8, 1));
  EXPECT_EQ(work_of_calls(whole), std::vector(8, 1));
  if (GetParam() == Driver::real) return;
  EXPECT_THAT(split.numbers(), ElementsAre(Pair(0, 0), Pair(with_peers, 0)));
  EXPECT_THAT(notice_ids(split.trace()), testing::Contains("graphs-by-node"));
  EXPECT_THAT(whole.numbers(), ElementsAre(Pair(all_kinds, 0), Pair(all_kinds + with_calls, 0)));
  EXPECT_THAT(notice_ids(whole.trace()), testing::Contains("traced-throughout"));
  EXPECT_THAT(operations_of(whole.trace(), WorkKind::graph), SizeIs(testing::Ge(2)));
}

TEST_P(Switching, ThreadsThatAreInCallsAsItSwitchesKeepTheirOwnWork) {
  const Outcome run = record("--capture-range cudaProfilerApi -- recorded_target busy_ranges");
  EXPECT_THAT(work_of_calls(run), testing::AllOf(SizeIs(testing::Ge(3)), testing::Each(1)));
}

TEST_F(OnDouble, NothingIsSwitchedOffUnderALaunch) {
  // The first are waited for. The second take too long for that.
  for (const std::string microseconds : {"500", "30000"}) {
    const Outcome run = shell("rm -f out.truelap; DOUBLE_SLOW_LAUNCH=" + microseconds +
                              " truelap record -o out.truelap --capture-range cudaProfilerApi -- "
                              "recorded_target busy_ranges");
    EXPECT_THAT(work_of_calls(run), testing::AllOf(SizeIs(testing::Ge(3)), testing::Each(1))) << microseconds;
  }
}

TEST_F(OnDouble, TracingEndsWithTheDurationEvenAfterARange) {
  const Outcome run = record(R"(--capture-range cudaProfilerApi --duration 2500ms -- python3 -c '
import ctypes, time
cuda = ctypes.CDLL("libcuda.so.1")
cuda.cuInit(0), cuda.cuProfilerStart(), cuda.cuProfilerStop()
tracing, deadline = ctypes.CDLL("libcupti.so.13").double_is_tracing, time.time() + 20
while tracing() % 2 and time.time() < deadline: time.sleep(0.05)
print(tracing(), 0)')");
  EXPECT_THAT(run.numbers(), ElementsAre(Pair(with_calls, 0))) << run.err;
}

TEST_F(OnDouble, TheGraphsOfJaxAreSplit) {
  const Outcome run = shell(R"(
    mkdir jaxlib && cc -shared -o jaxlib/any.so -xc /dev/null
    LD_PRELOAD=$PWD/jaxlib/any.so truelap record -o out.truelap -- recorded_target graphs)");
  EXPECT_THAT(operations_of(run.trace(), WorkKind::graph), testing::IsEmpty());
  EXPECT_THAT(notice_ids(run.trace()), ElementsAre("graphs-by-node"));
}

TEST_F(OnDouble, AFailedLaunchCastsSuspicionOnWholeGraphsOnly) {
  const auto notices_of = [&](const std::string& arguments) {
    return notice_ids(
        shell("rm -f out.truelap; DOUBLE_FAILS=1 truelap record -o out.truelap " + arguments).trace());
  };
  const auto suspects = testing::Contains("graph-tracing-suspect");
  EXPECT_THAT(notices_of("-- recorded_target graphs"), suspects);
  EXPECT_THAT(notices_of("--graph-nodes -- recorded_target graphs"), testing::Not(suspects));
  EXPECT_THAT(notices_of("-- recorded_target launches 3"), testing::Not(suspects));
}

TEST_F(OnDouble, LaunchesWithOneNumberGetNoVerdict) {
  const Outcome run =
      shell("DOUBLE_STUCK=1 truelap record -o out.truelap -- recorded_target mistake no_wait");
  EXPECT_THAT(notice_ids(run.trace()), testing::Contains("cupti-confused"));
  EXPECT_EQ(analysis::analyse(run.capture.runs.at(0)).stopwatches.at(0).verdict, Verdict::unknown);
}

TEST_P(Switching, AGraphThatIsMadeAfterTheRecordingRuns) {
  for (const std::string ending : {"--duration 1ms -- recorded_target late_graph",
                                   "--whole-graphs --duration 1s -- recorded_target late_graph wait",
                                   "-- recorded_target late_graph subscribe"})
    EXPECT_EQ(record(ending).status, 0) << ending;
}

TEST_F(OnDouble, AnOldCuptiTracesOnOutsideRangesAndSaysSo) {
  const Outcome run = shell("DOUBLE_VERSION=130000 truelap record -o out.truelap " + round_ranges);
  EXPECT_THAT(run.numbers(), ElementsAre(Pair(all_kinds, 0), Pair(all_kinds + with_calls, 0))) << run.err;
  EXPECT_THAT(notice_ids(run.trace()), ElementsAre("traced-throughout"));
  EXPECT_TRUE(run.trace().info.complete);
}

TEST_P(Switching, MigrationsExplainASlowFirstKernelAndAPrefetchIsWork) {
  const Outcome run = record("-- recorded_target managed");
  const Trace& trace = run.trace();
  EXPECT_TRUE(trace.info.complete) << run.err;
  std::uint64_t faulted = 0, prefetched = 0;
  for (std::uint32_t row = 0; row < trace.migrations.size(); ++row) {
    EXPECT_EQ(trace.migrations[row].cause, MigrationCause::fault);
    faulted += trace.migrations[row].bytes;
  }
  for (const Operation& copy : operations_of(trace, WorkKind::copy))
    prefetched += trace.works[copy.work].bytes;
  EXPECT_EQ(faulted, 32 << 20);
  EXPECT_EQ(prefetched, 32 << 20);

  const Analysis analysis = analysis::analyse(run.capture.runs.at(0));
  ASSERT_THAT(analysis.stopwatches, SizeIs(2)) << run.err;
  const auto& findings = analysis.stopwatches[0].findings;
  const auto finding = std::ranges::find(findings, "slow-path", &Finding::id);
  ASSERT_NE(finding, findings.end()) << run.err;
  EXPECT_EQ(finding->evidence.reading, 0);
  EXPECT_EQ(finding->basis, Basis::measured);
  const Reading prefetch = analysis.readings[analysis.stopwatches[1].typical];
  EXPECT_GT(2 * prefetch.ledger[Term::copies], prefetch.value) << run.err;
}

TEST_P(Switching, MigrationsCanBeLeftAlone) {
  const Outcome run = record("--no-migrations -- recorded_target managed");
  EXPECT_EQ(run.trace().migrations.size(), 0);
  EXPECT_THAT(calls_of(run.trace(), ApiKind::stream_hold), SizeIs(1));
  EXPECT_TRUE(run.trace().info.complete) << run.err;
}

TEST_P(Switching, TheRecorderTimesItselfInSomeCalls) {
  const Outcome run = record("-- recorded_target launches 16000");
  const Trace& trace = run.trace();
  const auto cost = std::ranges::find_if(
      trace.call_costs, [&](const CallCost& one) { return trace.apis[one.api].kind == ApiKind::launch; });
  ASSERT_NE(cost, trace.call_costs.end());
  EXPECT_NEAR(cost->calls, 1240, 100);
  EXPECT_GT(cost->before, 0ns);
  EXPECT_GT(cost->after, 0ns);
}

}  // namespace
}  // namespace truelap
