// Captures of a program that runs on.

#include "core/analysis/analysis.h"
#include "core/store/capture_file.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

class Live : public OnDouble {
 protected:
  /// Records a server while the script runs, and then lets it end. `ask REQUEST COUNT` returns once it is
  /// served.
  Outcome beside_server(const std::string& options, const std::string& script) const {
    return shell(R"(
      mkfifo requests
      truelap record -o out.truelap )" +
                 options + R"( -- recorded_target serve <requests >served 2>told &
      recorder=$!
      exec 3>requests
      ask() { echo "$1 $2" >&3; await "^$1 $2$" served; }
      eventually() { for _ in {1..300}; do "$@" && return; sleep 0.1; done; echo "never: $*"; }
      has_kernels() { truelap report --format json "${2:-out.truelap}" 2>/dev/null | grep -q "\"kernels\": $1\b"; }
    )" + script + "\nexec 3>&-; wait");
  }

  Capture saved(const char* name) const { return store::load_capture(folder / name); }
};

std::size_t kernels_in(const Capture& capture, std::size_t run = 0) {
  return operations_of(*capture.runs.at(run), WorkKind::kernel).size();
}

TEST_F(Live, TheEndOfTheDurationWritesACompleteCaptureThatStoppingTheProgramLeavesComplete) {
  const Outcome run = beside_server("--duration 2", R"(
    ask work 5; await "runs on" told; cp out.truelap early.truelap
    ask work 7; kill $recorder)");
  for (const Capture& capture : {saved("early.truelap"), run.capture}) {
    ASSERT_THAT(capture.runs, SizeIs(1));
    EXPECT_EQ(kernels_in(capture), 5);
    EXPECT_TRUE(capture.runs[0]->info.complete) << testing::PrintToString(notice_ids(*capture.runs[0]));
  }
}

TEST_F(Live, RecoveringIntoTheCaptureOfAnEarlierStretchKeepsOneRun) {
  const Outcome run = beside_server("--capture-range cudaProfilerApi", R"(
    ask range 2; eventually has_kernels 2; kill -KILL $recorder; wait $recorder
    ask range 3; exec 3>&-; eventually truelap recover --append -o out.truelap)");
  ASSERT_THAT(run.capture.runs, SizeIs(1)) << run.out << run.err;
  EXPECT_THAT(calls_of(run.trace(), ApiKind::launch), SizeIs(5));
}

TEST_F(Live, EachOpeningOfARangeExtendsTheCaptureAndOtherRunsInItStay) {
  record("-- recorded_target launches 2");
  const Outcome run = beside_server("--append --capture-range cudaProfilerApi", R"(
    ask work 1; ask range 3; await "runs on" told; cp out.truelap first.truelap
    ask work 2; ask range 4; eventually has_kernels 9; cp out.truelap second.truelap
    ask range 5)");
  EXPECT_EQ(run.out, "");
  for (const auto& [capture, kernels] :
       {std::pair{saved("first.truelap"), 3}, {saved("second.truelap"), 7}, {run.capture, 12}}) {
    ASSERT_THAT(capture.runs, SizeIs(2));
    EXPECT_EQ(kernels_in(capture, 0), 2);
    EXPECT_EQ(kernels_in(capture, 1), kernels);
  }
}

TEST_F(Live, ASnapshotHasWhatThereIsSoFarAndTakesNothingFromTheRecording) {
  const Outcome run = beside_server("", "ask work 3000; truelap snapshot -o now.truelap; ask work 6");
  const Capture now = saved("now.truelap");
  EXPECT_EQ(kernels_in(now), 3000) << run.err;
  EXPECT_THAT(notice_ids(*now.runs[0]), ElementsAre("snapshot"));
  EXPECT_EQ(now.runs[0]->output.at(0).bytes, "work 3000\n");
  EXPECT_EQ(kernels_in(run.capture), 3006);
  EXPECT_TRUE(run.trace().info.complete);
}

TEST_F(Live, AFollowerKeepsWritingTheLastStretchAndEndsWithTheRecording) {
  const Outcome run = beside_server("", R"(
    ask work 3; sleep 4; ask work 5; truelap snapshot --last 4s -o last.truelap
    truelap snapshot --follow -o followed.truelap >lines 3>&- &
    await wrote lines; ask work 7; eventually has_kernels 15 followed.truelap)");
  EXPECT_EQ(run.out, "");
  EXPECT_EQ(kernels_in(saved("last.truelap")), 5);
}

TEST_F(Live, ASnapshotNeedsOneRunningRecordingAndRecoverLeavesThatAlone) {
  const Outcome none = shell("truelap snapshot -o now.truelap");
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.err, HasSubstr("no recording is running"));
  const Outcome two = beside_server("", R"(
    ask work 1; truelap recover -o now.truelap
    truelap record -o other.truelap --progress -- truelap snapshot -o now.truelap; ls now.truelap)");
  EXPECT_THAT(two.err, testing::AllOf(HasSubstr("no recording left a spool"),
                                      HasSubstr("several recordings are running"),
                                      HasSubstr("(recorded_target serve)")));
  EXPECT_EQ(two.out, "");
}

TEST_F(Live, KeepLastGivesTheDiskBackAndStillNamesWhatWasDefinedLongAgo) {
  const Outcome run = beside_server("--keep-last 1s", R"sh(
    is_under() { (($(du -sk truelap-spool-* | cut -f1) < $1)); }
    ask work 20000; ask threads 50; is_under 1000 && echo "never large"
    eventually is_under 400
    sleep 1; ask work 9; truelap snapshot -o now.truelap; kill -KILL $recorder; wait $recorder
    exec 3>&-; truelap recover -o out.truelap)sh");
  EXPECT_EQ(run.out, "") << run.err;
  const Capture now = saved("now.truelap");
  const Trace& trace = *now.runs.at(0);
  ASSERT_EQ(kernels_in(now), 9);
  EXPECT_EQ(trace.names[trace.work_of(0).name], "spin");
  EXPECT_THAT(trace.devices, SizeIs(1));
  EXPECT_THAT(frames_in(trace, calls_of(trace, ApiKind::launch).at(0).site, "scenarios.cpp"),
              testing::Not(testing::IsEmpty()));
  ASSERT_THAT(trace.output, SizeIs(1));
  EXPECT_EQ(trace.output[0].bytes, "work 9\n");
  EXPECT_EQ(analysis::analyse(now.runs[0]).stopwatches.size(), 1);
  EXPECT_LE(kernels_in(run.capture), 9);
  EXPECT_THAT(notice_ids(run.trace()), testing::Contains("recovered"));
}

TEST_F(Live, WhatKeepLastHasDroppedNoLongerCountsAgainstTheSizeLimit) {
  const Outcome run = beside_server("--keep-last 200ms --max-size 2M", R"sh(
    is_under() { (($(du -sk truelap-spool-* | cut -f1) < $1)); }
    for count in {4001..4008}; do ask work $count; eventually is_under 400; done)sh");
  EXPECT_EQ(run.out, "");
  EXPECT_THAT(notice_ids(run.trace()), testing::Not(testing::Contains("size-limit")));
  const Outcome whole =
      beside_server("--force --max-size 2M", "for count in {4001..4008}; do ask work $count; done");
  EXPECT_THAT(notice_ids(whole.trace()), testing::Contains("size-limit"));
}

}  // namespace
}  // namespace truelap
