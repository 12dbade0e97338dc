// `truelap record` and `truelap recover` as commands: their input, their failures and their manners.

#include <csignal>
#include <sstream>

#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

using RecordCommand = OnDouble;

struct Refusal {
  std::string script;
  int status;
  std::string message;
};

TEST_F(RecordCommand, EachBadInputHasItsOwnMessageAndLeavesNothingBehind) {
  shell(
      "echo text > plain; cp plain odd; echo '#!/no/such/shell' > orphan; chmod +x odd orphan; mkdir folder");
  const std::vector<Refusal> refusals{
      {"-- ./absent", 127, "there is no such file"},
      {"-- absent", 127, "no such program on the PATH"},
      {"-- odd", 127, "Write ./odd"},
      {"-- ./plain", 126, "it is not executable"},
      {"-- ./folder", 126, "it is a folder"},
      {"-- ./odd", 126, "has no #! line"},
      {"-- ./orphan", 126, "interpreter"},
      {"-o absent/out.truelap -- touch ran", 125, "cannot write absent/out.truelap"},
      {"-o /proc/out.truelap -- touch ran", 125, "cannot write /proc/out.truelap"},
      {"-o folder -- touch ran", 125, "it is a folder"},
      {"-o plain -- touch ran", 125, "Use --force"},
      {"-o plain --append -- touch ran", 125, "plain"},
      {"-o 'r%q{NOT_SET}.truelap' -- touch ran", 125, "NOT_SET, which is not set"},
      {"--spool absent -- touch ran", 125, "cannot make a spool"},
      {"--sweep N -- touch ran", 125, "N=10,100,200"},
      {"--sweep N=1,,2 -- touch ran{N}", 125, "N=10,100,200"},
      {"--sweep N=1,2 -- touch ran", 125, "has no {N}"},
      {"--capture-range nvtx: -- touch ran", 125, "nvtx:NAME"},
      {"--runs 0 -- touch ran", 125, "--runs"},
      {"--delay soon -- touch ran", 125, "--delay"},
      {"--delay nan -- touch ran", 125, "--delay"},
      {"--max-size -1 -- touch ran", 125, "--max-size"},
      {"--no-such-flag -- touch ran", 125, "--no-such-flag"},
      {"", 125, "program is required"}};
  for (const Refusal& refusal : refusals) {
    const Outcome run =
        shell("truelap record " + refusal.script + "; status=$?; ls; cat plain; exit $status");
    EXPECT_EQ(run.status, refusal.status) << refusal.script;
    EXPECT_THAT(run.err, HasSubstr(refusal.message)) << refusal.script;
    EXPECT_EQ(run.out, "folder\nodd\norphan\nplain\ntext\n") << refusal.script;
  }
}

TEST_F(RecordCommand, PassesOnInputOutputAndStatus) {
  const Outcome run = shell(
      R"(printf 'in\0\377' | truelap record -o out.truelap --progress sh -c 'cat; echo "$1" >&2; exit 7' sh --force)");
  EXPECT_EQ(run.status, 7);
  EXPECT_EQ(run.out, std::string("in\0\377", 4));
  EXPECT_THAT(run.err, testing::StartsWith("truelap: progress: run 1 of 1\ntruelap: progress: spool /"));
  EXPECT_THAT(run.err, HasSubstr("\n--force\ntruelap: progress: "));
  EXPECT_EQ(run.trace().info.exit_code, 7);
  ASSERT_THAT(run.trace().output, SizeIs(2));
  EXPECT_EQ(run.trace().output[0].bytes, run.out);
  EXPECT_TRUE(run.trace().output[1].is_stderr);
  EXPECT_THAT(notice_ids(run.trace()), ElementsAre("no-cuda"));
}

TEST_F(RecordCommand, KeepsTheOrderOfJoinedOutputsAndBreaksPipes) {
  const std::string both = "sh -c 'for i in 1 2 3; do echo o; echo e >&2; done'";
  EXPECT_THAT(shell("truelap record -f -o out.truelap -- " + both + " 2>&1").out,
              testing::StartsWith("o\ne\no\ne\no\ne\n"));
  EXPECT_EQ(shell("truelap record -f -o out.truelap -- yes | head -1").trace().info.signal, SIGPIPE);
  EXPECT_THAT(record("--no-output -- echo hello").trace().output, IsEmpty());
}

TEST_F(RecordCommand, TheTargetInheritsNoDescriptorOrSignalSettingOfOurs) {
  const std::string look = "sh -c 'ls /proc/self/fd; grep -E \"SigIgn|SigBlk\" /proc/self/status'";
  const std::string plain = shell("trap '' HUP; " + look).out;
  EXPECT_EQ(shell("trap '' HUP; truelap record -o out.truelap -- " + look).out, plain);
  EXPECT_EQ(shell("truelap record -f -o out.truelap -- seq 100000 >&- <&-").status, 0);
}

TEST_F(RecordCommand, OnATerminalTheTargetHasOneAndCtrlCReachesItOnce) {
  const Outcome run =
      shell(R"(touch taken; python3 "$SOURCE/tests/capture/recorder/terminal.py" )"
            R"(truelap record -o taken -- python3 "$SOURCE/tests/capture/recorder/terminal.py")"
            "; mv taken out.truelap");
  EXPECT_THAT(run.out, HasSubstr("Replace it? [y/N] y\r\nterminals: True True True, 97 columns\r\n"));
  EXPECT_THAT(run.out, HasSubstr("interrupts: 1\r\n"));
  EXPECT_FALSE(run.trace().info.complete);
}

TEST_F(RecordCommand, ASignalIsPassedOnAndEndsTheSeries) {
  const Outcome run = shell(R"(
    truelap record -o out.truelap --runs 3 -- recorded_target ending wait > said &
    await ready said; sleep 0.5; kill -TERM $!; wait $!)");
  EXPECT_EQ(run.status, 128 + SIGTERM);
  ASSERT_THAT(run.capture.runs, SizeIs(1));
  EXPECT_EQ(run.trace().operations.size(), 10);
  EXPECT_THAT(notice_ids(run.trace()), ElementsAre("target-stopped"));
}

TEST_F(RecordCommand, AfterItIsKilledTheSpoolIsPrivateAndRecoverable) {
  const Outcome run = shell(R"(
    truelap record -o out.truelap -- sh -c 'echo $$ > pid; exec recorded_target ending wait' > said &
    await ready said; sleep 0.5
    truelap recover -o early.truelap || echo in use
    kill -KILL $! $(cat pid); wait
    stat -c %a truelap-spool-*
    truelap recover -o out.truelap)");
  EXPECT_EQ(run.out, "in use\n700\n");
  EXPECT_EQ(run.trace().operations.size(), 10);
  EXPECT_EQ(run.trace().output.at(0).bytes, "ready\n");
  EXPECT_FALSE(run.trace().info.complete);
  EXPECT_THAT(notice_ids(run.trace()), ElementsAre("recovered"));
  EXPECT_EQ(shell("truelap recover /usr -o other.truelap").status, 2);
}

TEST_F(RecordCommand, ASpoolOfTheFirstReleaseRecovers) {
  const Outcome run = shell(R"(
    tar -xf "$SOURCE/tests/golden/format_1/spool.tar.gz"
    truelap recover truelap-spool-* -o out.truelap)");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.trace().operations.size(), 10);
  EXPECT_EQ(calls_of(run.trace(), ApiKind::launch).size(), 10);
  EXPECT_EQ(run.trace().output.at(0).bytes, "ready\n");
  EXPECT_THAT(notice_ids(run.trace()), ElementsAre("recovered"));
}

TEST_F(RecordCommand, IfTheCaptureCannotBeSavedTheSpoolIsKept) {
  const Outcome failed =
      shell("mkdir gone; truelap record -o gone/x.truelap -- sh -c 'recorded_target events; rmdir gone'");
  EXPECT_EQ(failed.status, 125);
  EXPECT_THAT(failed.err, HasSubstr("truelap recover "));
  const Outcome recovered = shell("truelap recover truelap-spool-* -o out.truelap");
  EXPECT_EQ(recovered.trace().elapsed_times.size(), 4);
  EXPECT_TRUE(recovered.trace().info.complete);
}

// A file size limit stands in for the full disk.
TEST_F(RecordCommand, WithNoRoomForTheSpoolTheTargetRunsOnAndTheLossIsCounted) {
  const Outcome run = record("-- bash -c 'ulimit -f 256; exec recorded_target launches 20000'");
  EXPECT_EQ(run.out, "launched 20000\n");
  EXPECT_FALSE(run.trace().info.complete);
  EXPECT_GT(run.trace().calls.size(), 3000);
  EXPECT_GE(run.trace().calls.size() + lost_records(run.trace()), 20'000);
  EXPECT_THAT(notice_ids(run.trace()), ElementsAre("disk-full"));

  const Outcome none = record("-- bash -c 'ulimit -f 1; exec recorded_target launches 5'");
  EXPECT_EQ(none.out, "launched 5\n");
  EXPECT_THAT(notice_ids(none.trace()), ElementsAre("threads-missing"));
}

TEST_F(RecordCommand, TheSizeLimitEndsRecordingButKeepsWhatWasSubmitted) {
  const Outcome run = record("--max-size 1M -- recorded_target launches 100000");
  const std::size_t launches = calls_of(run.trace(), ApiKind::launch).size();
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(launches, testing::AllOf(testing::Gt(2000), testing::Lt(25'000)));
  EXPECT_NEAR(run.trace().operations.size(), launches, 1000);
  EXPECT_THAT(notice_ids(run.trace()), ElementsAre("size-limit"));
}

TEST_F(RecordCommand, DroppedRecordsAreCountedAndShown) {
  const Outcome run = record("-- env DOUBLE_DROPS=10 recorded_target launches 100");
  EXPECT_EQ(run.trace().operations.size(), 90);
  EXPECT_EQ(lost_records(run.trace()), 10);
  EXPECT_THAT(run.err, HasSubstr("CUPTI dropped 10 records"));
}

TEST_F(RecordCommand, WithoutCuptiTheTargetRunsOnAndTheCaptureSaysWhy) {
  const Outcome taken = record("-- env DOUBLE_SUBSCRIBED=1 recorded_target launches 1");
  EXPECT_EQ(taken.out, "launched 1\n");
  EXPECT_THAT(notice_ids(taken.trace()), ElementsAre("cupti-failed"));
  const Outcome broken = record("--cupti .script -- recorded_target launches 1");
  EXPECT_EQ(broken.out, "launched 1\n");
  EXPECT_FALSE(broken.trace().info.complete);
  EXPECT_THAT(notice_ids(broken.trace()), ElementsAre("no-cupti"));
  const Outcome driverless = shell(
      "echo > libcuda.so.1; LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH truelap record -f -o out.truelap true");
  EXPECT_THAT(notice_ids(driverless.trace()), ElementsAre("no-driver"));
}

TEST_F(RecordCommand, AProgramLeftInTheBackgroundIsWaitedFor) {
  const Outcome run = record("-- sh -c 'recorded_target steady 1400 &'");
  EXPECT_EQ(run.trace().operations.size(), 70);
  EXPECT_TRUE(run.trace().info.complete);
}

TEST_F(RecordCommand, AChildThatHasNotStartedCudaGetsASecondAndThenANotice) {
  EXPECT_EQ(record("-- sh -c '(sleep 0.1; recorded_target launches 3) >/dev/null 2>&1 &'")
                .trace()
                .operations.size(),
            3);
  const Outcome run = shell(R"(
    truelap record -f -o out.truelap -- sh -c 'recorded_target launches 3; sleep 60 >/dev/null 2>&1 & echo $! >pid'
    kill $(cat pid))");
  EXPECT_THAT(notice_ids(run.trace()), testing::ElementsAre("left-running"));
  EXPECT_THAT(run.err, HasSubstr("1 process running (sleep)"));
}

TEST_F(RecordCommand, SoDoesOneThatHasSetItsTitle) {
  const Outcome run = shell(R"(
    truelap record -o out.truelap -- perl -e 'if ($child = fork) { print $child } else { $0 = "worker" . " " x 99999; sleep 60 }' >pid
    kill $(cat pid))");
  EXPECT_THAT(run.err, HasSubstr("1 process running (worker"));
}

TEST_F(RecordCommand, ARangeThatNeverOpensIsSaidTo) {
  EXPECT_THAT(record("--capture-range nvtx:misspelt -- recorded_target ranges").err,
              HasSubstr("never opened"));
}

TEST_F(RecordCommand, SweepsRepeatsAndUntracedRunsTakeTurnsAndAppend) {
  record("-- recorded_target launches 9");
  const Outcome run = shell(
      "truelap record -o out.truelap --append --sweep N=1,2 --runs 2 --untraced-runs 1 -- recorded_target "
      "launches {N}");
  std::vector<std::string> runs;
  runs.reserve(run.capture.runs.size());
  for (const auto& trace : run.capture.runs) {
    runs.push_back(trace->info.sweep.value_or(SweepPoint{}).value + ":" +
                   std::to_string(trace->operations.size()));
  }
  EXPECT_THAT(runs, ElementsAre(":9", "1:1", "1:0", "2:2", "2:0", "1:1", "2:2"));
}

TEST_F(RecordCommand, FillsInTheOutputNameAndStoresNoSecrets) {
  const Outcome run = shell(R"(
    RANK=3 API_TOKEN=hunter2 CUDA_VISIBLE_DEVICES=0 sh -c 'echo $$ > pid; exec truelap record -o "r%q{RANK}-%h-%p-%%" recorded_target launches 1'
    mv "r3-$(uname -n)-$(cat pid)-%" out.truelap; grep -c hunter2 out.truelap)");
  EXPECT_EQ(run.out, "launched 1\n0\n");
  EXPECT_EQ(run.trace().processes.at(0).rank, 3);
  EXPECT_THAT(run.trace().info.environment, testing::Contains(testing::Pair("CUDA_VISIBLE_DEVICES", "0")));
}

TEST_F(RecordCommand, WorksFromAPathWithSpacesAndKeepsAnExistingPreload) {
  const Outcome run = shell(R"(
    mkdir -p "a b/bin" "a b/lib" "c d"; cp "$BUILD/bin/truelap" "a b/bin"; ln -s "$BUILD/lib/truelap" "a b/lib"
    LD_PRELOAD=libm.so.6 TMPDIR="$PWD/c d" "a b/bin/truelap" record -o out.truelap -- \
      sh -c 'echo $LD_PRELOAD; recorded_target clocks')");
  EXPECT_THAT(run.out, testing::StartsWith("libm.so.6:"));
  EXPECT_EQ(run.trace().clock_reads.size(), 28);
  EXPECT_EQ(run.trace().operations.size(), 3);
}

TEST_F(RecordCommand, WithoutDebugInformationOrAfterARebuildSitesHaveNoLines) {
  const auto innermost = [](const Outcome& run) {
    const Trace& trace = run.trace();
    return trace.frames[trace.sites[calls_of(trace, ApiKind::event_record).at(0).site].frames.at(0)];
  };
  shell("strip -g -o app $(command -v recorded_target)");
  const Frame stripped = innermost(record("-- ./app events"));
  EXPECT_THAT(stripped.function, HasSubstr("events"));
  EXPECT_EQ(stripped.file, "");
  EXPECT_GT(stripped.offset, 0);
  const Frame rebuilt = innermost(record("-- sh -c './app events; cp $(command -v recorded_target) app'"));
  EXPECT_EQ(rebuilt.function + rebuilt.file, "");
  EXPECT_THAT(rebuilt.module, testing::EndsWith("/app"));
}

TEST_F(RecordCommand, PythonSitesAreTheScriptsLinesWithOrWithoutTheGil) {
  for (const std::string& python : test_pythons()) {
    SCOPED_TRACE(python);
    const Outcome run = record("-- " + python + R"( "$SOURCE/tests/capture/recorder/sites.py")");
    const Trace& trace = run.trace();
    std::vector<std::pair<std::int64_t, std::int64_t>> reads;
    for (std::size_t row = 0; row < trace.clock_reads.size(); ++row) {
      const std::vector<Frame> frames = frames_in(trace, trace.clock_reads[row].site, "sites.py");
      if (!frames.empty() && frames.back().line > 20)
        reads.emplace_back(frames.back().line, ns(trace.clock_reads[row].value));
    }
    std::vector<std::pair<std::int64_t, std::int64_t>> printed = run.numbers();
    ASSERT_THAT(printed, SizeIs(7)) << run.err;
    EXPECT_EQ(frames_in(trace, calls_of(trace, ApiKind::event_record).at(0).site, "sites.py").at(0).line,
              printed.back().first);
    printed.pop_back();
    EXPECT_EQ(reads, printed);
    EXPECT_THAT(trace.frames, testing::IsSupersetOf({testing::Field(&Frame::function, "zählen"),
                                                     testing::Field(&Frame::function, "time.time_ns")}));
    EXPECT_THAT(trace.sources,
                testing::Contains(testing::Field(&SourceFile::path, testing::EndsWith("sites.py"))));
  }
}

}  // namespace
}  // namespace truelap
