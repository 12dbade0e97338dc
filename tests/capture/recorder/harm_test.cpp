// The program runs as it would alone, and nothing that was recorded is lost silently.

#include <set>

#include "core/analysis/analysis.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using testing::HasSubstr;
using testing::SizeIs;

using Unharmed = OnDouble;

TEST_F(Unharmed, AForkedChildNeverWaitsForTheLoadersLock) {
  EXPECT_EQ(record("-- recorded_target forks 200").out, "0 hung\n");
}

TEST_F(Unharmed, AClockIsReadOnAFibreOfTwoKilobytes) {
  const Outcome run = record("-- recorded_target small_stack 2048");
  EXPECT_EQ(run.status, 0) << run.err;
  ASSERT_EQ(run.trace().clock_reads.size(), 1);
  EXPECT_THAT(frames_in(run.trace(), run.trace().clock_reads[0].site, "hazards.cpp"),
              testing::Not(testing::IsEmpty()));
}

TEST_F(Unharmed, AChildThatOutlivesTheRunStillPrints) {
  const Outcome run = shell(R"(
    truelap record -o out.truelap -- sh -c '(until [ -e go ]; do sleep 0.05; done; echo still; echo here) &' >log 2>/dev/null
    touch go; await here log; cat log)");
  EXPECT_EQ(run.out, "still\nhere\n");
}

TEST_F(Unharmed, ASignalArrivesOnceWhetherSentToTruelapOrToItsGroup) {
  const Outcome run = shell(R"(
    setsid truelap record -o out.truelap -- python3 -uc '
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1, signal.SIGUSR2})
print("ready")
while signal.sigwait({signal.SIGUSR1, signal.SIGUSR2}) == signal.SIGUSR1: print("signal")' >log &
    await ready log
    kill -s STOP $!; kill -s USR1 -- -$!; sleep 0.3; kill -s CONT $!; sleep 0.3
    kill -s USR1 $!; sleep 0.3; kill -s USR2 $!; wait; cat log)");
  EXPECT_EQ(run.out, "ready\nsignal\nsignal\n") << run.err;
}

TEST_F(Unharmed, BadBytesInTheCommandDoNotReachPerfetto) {
  const Outcome run = shell(R"sh(
    truelap record -o out.truelap -- sh -c 'recorded_target launches 3' "$(printf 'caf\351')"
    truelap export --format perfetto -o out.pftrace out.truelap >&2; cat out.pftrace)sh");
  EXPECT_THAT(run.out, HasSubstr("caf\uFFFD"));
  EXPECT_THAT(run.out, testing::Not(HasSubstr("caf\xE9")));
}

TEST_F(Unharmed, KillingTruelapLeavesTheProgramItsOutput) {
  const Outcome run = shell(R"(
    truelap record -o out.truelap -- sh -c 'echo one; until [ -e go ]; do sleep 0.05; done; echo two; echo three' >log &
    await one log; kill -KILL $!; wait; touch go; await three log; cat log)");
  EXPECT_EQ(run.out, "one\ntwo\nthree\n");
}

TEST_F(Unharmed, OutputThatCannotBeWrittenIsAFailureAndIsInTheCapture) {
  const Outcome run = shell("truelap record -o out.truelap -- echo result >/dev/full");
  EXPECT_EQ(run.status, 125);
  EXPECT_THAT(run.err, HasSubstr("No space left"));
  EXPECT_EQ(run.trace().output.at(0).bytes, "result\n");
  EXPECT_EQ(shell("truelap --version >/dev/full").status, 2);
  EXPECT_EQ(shell("truelap report --help >/dev/full").status, 2);
}

TEST_F(Unharmed, ConcurrentAppendsKeepEveryRun) {
  const Outcome run =
      shell("for _ in {1..8}; do truelap record --append -o out.truelap -- sleep 0.2 & done; wait; ls");
  EXPECT_THAT(run.capture.runs, SizeIs(8));
  EXPECT_EQ(run.out, "out.truelap\n");
}

TEST_F(Unharmed, AFileThatAppearsDuringTheRunIsNotReplaced) {
  const Outcome run = shell(R"(
    truelap record -o new -- sh -c 'echo theirs >new'; echo $?; cat new
    truelap recover -o out.truelap)");
  EXPECT_EQ(run.out, "125\ntheirs\n");
  EXPECT_THAT(run.capture.runs, SizeIs(1));
}

TEST_F(Unharmed, CodeThatTakesAFreedObjectsPlaceKeepsItsOwnFile) {
  const Outcome run = shell(R"sh(
    truelap record -o out.truelap -- python3 -c '
import time
for n in range(6): exec(compile("time.time()", f"cell_{n}/main.py", "exec"))')sh");
  std::set<std::string> files;
  for (ClockReadId id = 0; id < run.trace().clock_reads.size(); ++id) {
    for (const Frame& frame : frames_in(run.trace(), run.trace().clock_reads[id].site, "main.py"))
      files.insert(frame.file);
  }
  EXPECT_THAT(files, SizeIs(6));
}

TEST_F(Unharmed, OneLostRecordCostsOnlyTheReadingThatHoldsIt) {
  const Outcome run = shell("DOUBLE_DROPS=7 truelap record -o out.truelap -- recorded_target stray_reads");
  const Analysis analysis = analysis::analyse(run.capture.runs.at(0));
  ASSERT_EQ(run.trace().operations.size(), 4);
  EXPECT_EQ(analysis.stopwatches.at(0).readings_with_ledger, 4);
  EXPECT_EQ(lost_records(run.trace()), 1);
}

TEST_F(Unharmed, AFatalErrorInCuptiMarksTheCaptureIncomplete) {
  const Outcome run = shell("DOUBLE_DIES=9 truelap record -o out.truelap -- recorded_target stray_reads");
  EXPECT_EQ(run.status, 0);
  EXPECT_FALSE(run.trace().info.complete);
  EXPECT_THAT(notice_ids(run.trace()), testing::Contains("cupti-stopped"));
}

}  // namespace
}  // namespace truelap
