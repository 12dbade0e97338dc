#include "core/analysis/blame/profile.h"

#include <random>

#include "core/analysis/steps/steps.h"
#include "core/wording/profile.h"
#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

using blame::Cause;
using State = SyntheticProgram::State;

blame::Profile profiled(SyntheticProgram& program, std::optional<Interval> range = {}) {
  return blame::profile_of(analysed(program).spans(), range).processes.at(0);
}

void launch_at(SyntheticProgram& program, int line, Duration length, std::string_view name = "kernel") {
  program.at(line);
  program.launch(length, SyntheticProgram::legacy, name);
}

void wait_at(SyntheticProgram& program, int line) {
  program.at(line);
  program.sync();
}

void three_kernels(SyntheticProgram& program, int line, Duration each = 1ms) {
  for (int kernel = 0; kernel < 3; ++kernel) launch_at(program, line + kernel, each);
}

MATCHER_P(IsAbout, expected, "") {
  return std::chrono::abs(Duration(arg) - expected) < Duration(expected) / 25;
}

void sleep_unrecorded(SyntheticProgram& program, Duration length) {
  program.draft().gaps.push_back({GapKind::paused, {program.now(), program.now() + length}});
  program.sleep(length);
}

TEST(Gaps, BeforeAWorkersLaunchAreAtItsLineWhenTheSampledThreadOnlyCopied) {
  SyntheticProgram program("train.py");
  program.spend(3ms, 5);
  program.at(10);
  program.copy(10us);
  program.switch_to(program.new_thread());
  program.sleep(50ms);
  launch_at(program, 20, 1ms);
  wait_at(program, 21);
  const Analysis analysis = analysed(program);
  const blame::HostTime host(analysis.spans(), 0);
  const blame::Piece piece =
      host.main_piece({program.now() - 40ms, program.now() - 10ms}).value_or(blame::Piece{});
  ASSERT_EQ(piece.cause, Cause::host);
  EXPECT_EQ(analysis.spans().trace().frames[piece.place.line].line, 20);
}

TEST(Steps, AreTheOptimisersWhenGradientsAccumulate) {
  SyntheticProgram program("train.py");
  for (int batch = 1; batch <= 48; ++batch) {
    three_kernels(program, 10);
    if (batch % 4 == 0) launch_at(program, 20, 1ms, "update");
  }
  const blame::Profile profile = profiled(program);
  EXPECT_EQ(profile.steps, 11);
  EXPECT_THAT(profile.typical.length, IsAbout(13ms));
  EXPECT_TRUE(profile.is_busy());
}

TEST(Steps, AnEvaluationEveryHundredIsASlowStepWithMoreWork) {
  SyntheticProgram program("train.py");
  for (int step = 1; step <= 520; ++step) {
    three_kernels(program, 10);
    for (int batch = 0; step % 100 == 0 && batch < 20; ++batch) launch_at(program, 30, 5ms, "evaluate");
  }
  const blame::Profile profile = profiled(program);
  EXPECT_THAT(profile.typical.length, IsAbout(3ms));
  EXPECT_EQ(profile.slow_period, 100);
  const blame::Breakdown slow = profile.slow.value_or(blame::Breakdown{});
  EXPECT_THAT(slow.busy, IsAbout(100ms));
  EXPECT_EQ(slow.usages.lines.at(0).line.at.value_or(Location{}).line, 30);
}

TEST(Steps, TimeOutsideARangeIsNoSlowStepAndNoOnesFault) {
  SyntheticProgram program("train.py");
  for (int step = 1; step <= 15; ++step) {
    three_kernels(program, 10);
    wait_at(program, 20);
    if (step % 5 != 0) continue;
    sleep_unrecorded(program, 700ms);
  }
  const blame::Profile profile = profiled(program);
  EXPECT_THAT(profile.typical.length, IsAbout(3ms));
  EXPECT_FALSE(profile.slow);
}

TEST(Steps, NorIsItWhenTheRangeClosesOnQueuedSteps) {
  SyntheticProgram program("train.py");
  for (int range = 0; range < 3; ++range) {
    for (int step = 0; step < 5; ++step) three_kernels(program, 10);
    sleep_unrecorded(program, 700ms);
  }
  const blame::Profile profile = profiled(program);
  EXPECT_THAT(profile.typical.length, IsAbout(3ms));
  EXPECT_FALSE(profile.slow);
}

TEST(Steps, ARangeRoundAPartOfEachIsJudgedByThatPart) {
  SyntheticProgram program("train.py");
  for (int step = 0; step < 15; ++step) {
    three_kernels(program, 10);
    wait_at(program, 20);
    sleep_unrecorded(program, 9ms);
  }
  const blame::Profile profile = profiled(program);
  EXPECT_THAT(profile.typical.unrecorded, IsAbout(9ms));
  EXPECT_LT(profile.typical.unexplained, 100us);
  EXPECT_THAT(wording::headline_of(profile),
              testing::HasSubstr("% of its recorded part. Recording was off for 126.0 ms of"));
}

TEST(Steps, DecodingHasOneForEachTokenThoughItsKernelsGrow) {
  SyntheticProgram program("generate.py");
  launch_at(program, 5, 50ms, "prefill");
  for (int token = 0; token < 40; ++token) {
    for (int layer = 0; layer < 24; ++layer) three_kernels(program, 10, 50us + token * 300ns);
    launch_at(program, 20, 20us, "sample");
    wait_at(program, 21);
  }
  EXPECT_EQ(profiled(program).steps, 39);
}

TEST(Steps, WarmUpIsLeftOutAndWithNoLoopTheWholeRunIsProfiled) {
  SyntheticProgram looping("train.py"), straight("once.py");
  for (int step = 0; step < 10; ++step) {
    three_kernels(looping, 10);
    if (step < 2) looping.spend(80ms, 14);
    launch_at(straight, 10 + step, 1ms);
  }
  const blame::Profile profile = profiled(looping);
  EXPECT_EQ(profile.warm_up_steps, 2);
  EXPECT_FALSE(profile.slow);
  const blame::Profile whole = profiled(straight);
  EXPECT_EQ(whole.steps, 0);
  EXPECT_THAT(whole.typical.busy, IsAbout(10ms));
}

TEST(Steps, AreThoseOfTheLoopAndNotOfItsLongerWarmUp) {
  SyntheticProgram program("train.py");
  for (int round = 0; round < 60; ++round) launch_at(program, 5, 1ms);
  for (int step = 0; step < 20; ++step) {
    launch_at(program, 10, 5ms);
    program.spend(50ms, 11);
  }
  EXPECT_EQ(profiled(program).typical.charges.at(0).line.at.value_or(Location{}).line, 11);
}

TEST(Steps, APauseAfterAFewLaunchesOfOneLineEndsOne) {
  SyntheticProgram program("train.py");
  for (int step = 0; step < 12; ++step) {
    for (int round = 0; round < 4; ++round) launch_at(program, 10, 1ms);
    program.spend(16ms, 11);
  }
  const blame::Profile profile = profiled(program);
  EXPECT_THAT(profile.typical.busy, IsAbout(4ms));
  EXPECT_THAT(profile.typical.charges.at(0).idle, IsAbout(12ms));
}

TEST(Steps, ManyShortStallsCountBesideAFewLongOnes) {
  SyntheticProgram program("train.py");
  for (int step = 1; step <= 2000; ++step) {
    launch_at(program, 10, 1ms);
    program.spend(step % 500 == 250 ? 200ms : step % 20 == 0 ? 7ms : 1ms, 11);
  }
  // 2 s of work, 0.8 s of long stalls and 0.6 s of short ones.
  const blame::Profile profile = profiled(program);
  EXPECT_NEAR(profile.busy_share(true), 2e9 / ns(profile.interval.length()), 0.05);
}

TEST(Steps, OneLongStallAmongManyShortOnesCountsOnceWhereverItComes) {
  for (const int stalled : {15, 1985}) {
    SyntheticProgram program("train.py");
    for (int step = 1; step <= 2000; ++step) {
      three_kernels(program, 5, 300us);
      wait_at(program, 10);
      if (step % 10 == 0) program.spend(4ms, 11);
      if (step == stalled) program.spend(1s, 12);
    }
    const blame::Breakdown slow = profiled(program).slow.value_or(blame::Breakdown{});
    ASSERT_EQ(slow.count, 200);
    EXPECT_THAT(200 * slow.length, IsAbout(1796ms));
    EXPECT_EQ(slow.charges.at(0).line.at.value_or(Location{}).line, 12);
    EXPECT_THAT(200 * slow.charges.at(0).idle, IsAbout(1s));
    EXPECT_THAT(200 * slow.charges.at(1).idle, IsAbout(796ms));
  }
}

TEST(Steps, AProfileOfOnlyTheStartOfALongRunSaysSo) {
  for (const std::uint32_t launches : {3000U, steps::most_operations + 3000}) {
    SyntheticProgram program;
    for (std::uint32_t at = 0; at < launches; ++at)
      program.launch(5us, SyntheticProgram::legacy, at % 100 == 0 ? "a" : "b");
    EXPECT_EQ(profiled(program).work_goes_on_until.has_value(), launches > steps::most_operations);
  }
}

TEST(Steps, AStallThatLastsIsNoWarmUpAndCountsAgainstABusyStep) {
  SyntheticProgram program("train.py");
  for (int step = 0; step < 61; ++step) {
    three_kernels(program, 10);
    if (step < 25) program.spend(30ms, 14);
  }
  const blame::Profile profile = profiled(program);
  EXPECT_EQ(profile.warm_up_steps, 1);
  EXPECT_EQ(profile.slow.value_or(blame::Breakdown{}).charges.at(0).line.at.value_or(Location{}).line, 14);
  EXPECT_TRUE(profile.is_busy());
  EXPECT_NEAR(profile.busy_share(true), 3.0 * 59 / (30 * 24 + 3 * 35), 0.01);
}

TEST(Steps, MostOfARunThatLiesOutsideThemIsAccountedFor) {
  SyntheticProgram program("train.py");
  launch_at(program, 3, 1ms, "first");
  program.spend(900ms, 4);
  for (int step = 0; step < 20; ++step) three_kernels(program, 10);
  const blame::Charge first = profiled(program).outside.value_or(blame::Breakdown{}).charges.at(0);
  EXPECT_EQ(first.line.at.value_or(Location{}).line, 4);
  EXPECT_THAT(first.idle, IsAbout(899ms));
}

TEST(Charges, InNativeCodeNameALineOnlyIfItIsTheOneCallBetweenTwoOthers) {
  const auto line_in = [](const char* head, const char* last) {
    SyntheticProgram program;
    for (const char* text : {head, "launch();", "wait();", last, "}"})
      program.draft().source_lines.push_back(
          {"", static_cast<std::uint32_t>(program.draft().source_lines.size() + 1), text});
    for (int step = 0; step < 8; ++step) {
      launch_at(program, 2, 1ms);
      wait_at(program, 3);
      program.sleep(9ms);
    }
    for (SourceLine& line : program.draft().source_lines) line.path = program.draft().frames.at(0).file;
    const blame::Citation cited = profiled(program).typical.charges.at(0).line;
    return cited.after ? 0 : cited.at.value_or(Location{}).line;
  };
  EXPECT_EQ(line_in("while (more) {", "prepare();"), 4);
  EXPECT_EQ(line_in("while (next_batch()) {", ""), 1);
  EXPECT_EQ(line_in("while (next_batch()) {", "i++;"), 0);
  EXPECT_EQ(line_in("while (more) {", "i++;"), 0);
}

TEST(Charges, AWaitIsChargedWithTheIdleTimeThatItCausesAndNotTheTimeThatItBlocks) {
  const auto play = [](bool waits) {
    SyntheticProgram program("train.py");
    for (int step = 0; step < 12; ++step) {
      for (int layer = 0; layer < 3; ++layer) {
        program.sleep(150us);
        launch_at(program, 10 + layer, 1ms);
        if (waits) wait_at(program, 15);
      }
    }
    return profiled(program);
  };
  const blame::Profile with = play(true), without = play(false);
  const blame::Charge& first = with.typical.charges.at(0);
  EXPECT_EQ(first.cause, Cause::wait);
  EXPECT_EQ(first.calls, 3);
  EXPECT_THAT(first.idle, IsAbout(with.typical.length - without.typical.length));
  EXPECT_THAT(first.predicted.value_or(0ns), IsAbout(without.typical.length));
}

TEST(Charges, ALaunchBoundStepIsNotBlamedOnItsOneWait) {
  SyntheticProgram program("train.py");
  for (int step = 0; step < 8; ++step) {
    launch_at(program, 9, 2us, "first");
    for (int kernel = 0; kernel < 400; ++kernel) {
      program.sleep(6us);
      launch_at(program, 10, 2us);
    }
    wait_at(program, 15);
  }
  const blame::Profile profile = profiled(program);
  EXPECT_EQ(profile.typical.charges.at(0).cause, Cause::launches);
  EXPECT_EQ(profile.typical.charges.at(0).calls, 401);
  EXPECT_GT(profile.typical.charges.at(0).idle, 0.75 * profile.typical.length);
}

TEST(Charges, HostTimeThatOverlapsKernelsIsFreeAndAHelperFunctionIsOneLine) {
  SyntheticProgram program("train.py");
  for (int step = 0; step < 12; ++step) {
    three_kernels(program, 10, 2ms);
    program.spend(7ms, {{3, "prepare"}, {20}});
    program.spend(3ms, {{4, "prepare"}, {20}});
  }
  const blame::Charge first = profiled(program).typical.charges.at(0);
  EXPECT_EQ(first.line.at.value_or(Location{}).line, 20);
  EXPECT_EQ(first.inner.at.value_or(Location{}).line, 4);
  EXPECT_THAT(first.idle, IsAbout(4ms));
  EXPECT_THAT(first.predicted.value_or(0ns), IsAbout(6ms));
}

TEST(Charges, SayWhetherTheThreadRanWasBlockedOrCollected) {
  for (const auto& [state, cause] : {std::pair(State::running, Cause::host),
                                     {State::blocked, Cause::blocked},
                                     {State::collecting, Cause::gc}}) {
    SyntheticProgram program("train.py");
    for (int step = 0; step < 6; ++step) {
      three_kernels(program, 10);
      program.spend(20ms, 20, state);
    }
    EXPECT_EQ(profiled(program).typical.charges.at(0).cause, cause);
  }
}

TEST(Charges, InNativeCodeGoToTheThreadThatWentOnAndNotToABusierOne) {
  SyntheticProgram program;
  const ThreadId worker = program.new_thread();
  launch_at(program, 9, 1ms);
  program.switch_to(worker);
  program.sleep(2ms);
  for (int launch = 0; launch < 5000; ++launch) launch_at(program, 8, 1us);
  program.switch_to(0);
  program.sleep(2s);
  launch_at(program, 12, 1ms);
  const blame::Charge charge = profiled(program, Interval{Time{1s}, Time{1500ms}}).typical.charges.at(0);
  EXPECT_EQ(charge.line.after.value_or(Location{}).line, 9);
  EXPECT_EQ(charge.line.at.value_or(Location{}).line, 12);
}

TEST(Charges, AreFoundBehindAnyNumberOfAnotherProcesssCalls) {
  SyntheticProgram program;
  const ThreadId other = program.new_thread();
  program.draft().threads[other].process = program.builder().process(77, "");
  launch_at(program, 9, 1ms);
  program.switch_to(other);
  program.sleep(2ms);
  for (int call = 0; call < 5000; ++call) program.call(ApiKind::allocate, 1us);
  program.switch_to(0);
  program.sleep(2s);
  launch_at(program, 12, 1ms);
  EXPECT_THAT(profiled(program, Interval{Time{1s}, Time{1500ms}}).typical.charges.at(0).idle, IsAbout(500ms));
}

TEST(Charges, WorkLaunchedBeforeTheRecordingBeganIsNotIdleTime) {
  SyntheticProgram program;
  program.sleep(1s);
  program.draft().gaps.push_back({GapKind::paused, {earliest_time, program.now()}, 0});
  program.draft().operations.push_back({Time{900ms}, Time{6s}, no_id, SyntheticProgram::legacy, 0});
  program.sleep(5s);
  launch_at(program, 12, 1ms);
  EXPECT_TRUE(profiled(program, Interval{Time{1s}, Time{6s}}).is_busy());
}

TEST(Charges, AccountForAllOfAnyStretch) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    SyntheticProgram program("train.py");
    const std::array streams{SyntheticProgram::legacy, program.new_stream(StreamKind::non_blocking)};
    for (int call = 0; call < 300; ++call) {
      const int line = 1 + static_cast<int>(random() % 9);
      const Duration length{random() % (random() % 5 == 0 ? 3'000'000 : 30'000)};
      program.at(line);
      switch (random() % 7) {
        case 0: program.sync(); break;
        case 1: program.spend(length, line); break;
        case 2: program.call(ApiKind::allocate, length); break;
        case 3: program.blocking_copy(length); break;
        default: program.launch(length, streams[random() % 2]);
      }
    }
    const Duration quarter = program.now().time_since_epoch() / 4;
    const blame::Profile profile = profiled(program, Interval{Time{quarter}, Time{3 * quarter}});
    Duration idle{};
    for (const blame::Charge& charge : profile.typical.charges) idle += charge.idle;
    EXPECT_EQ(profile.typical.busy + profile.typical.queued + idle, 2 * quarter) << "seed " << seed;
    EXPECT_EQ(profile.ledger.total(), 2 * quarter) << "seed " << seed;
    EXPECT_EQ(profile.ledger.own(), profile.typical.busy) << "seed " << seed;
  }
}

TEST(Collectives, AnNcclKernelIsSplitIntoWaitingAndCommunicating) {
  TraceBuilder builder;
  Trace& trace = builder.draft();
  trace.info.synthetic = true;
  trace.devices.resize(3);
  const ApiId launch = builder.api({"cuLaunchKernel", ApiKind::launch});
  for (std::uint32_t rank = 0; rank < 3; ++rank) {
    const ProcessId process = builder.process(100 + rank);
    const ThreadId thread = builder.thread(process, 100 + rank);
    const StreamId stream = builder.stream({process, rank});
    const auto add = [&](const char* name, std::uint32_t line, Interval interval) {
      const SiteId site = builder.site({{builder.frame({FrameKind::python, "step", "train.py", line})}});
      const CallId call = trace.calls.push_back(
          {interval.start - 9us, interval.start - 5us, thread, launch, 0, stream, no_id, site});
      trace.operations.push_back(
          {interval.start, interval.end, call, stream, builder.work({.name = builder.name(name)})});
    };
    for (Time start{1ms}; start < Time{100ms}; start += 12ms) {
      const Time arrival = start + (rank == 2 ? 9ms : 4ms);
      add("gemm", 10, {start, arrival});
      add("ncclDevKernel_AllReduce", 11, {arrival, start + 11ms});
    }
  }
  const std::vector<blame::Collective> all =
      blame::profile_of(analysis::analyse(std::move(builder).finish()).spans()).collectives;
  ASSERT_EQ(all.size(), 3);
  for (const blame::Collective& one : all) {
    EXPECT_EQ(one.length - one.waiting, 2ms);
    EXPECT_EQ(one.late, one.process == 2 ? no_id : 2);
    EXPECT_EQ(one.late_from.at.value_or(Location{}).line, one.process == 2 ? 0 : 10);
  }
}

TEST(Findings, NameTheLineWhereTheGpuWaits) {
  SyntheticProgram program("train.py");
  warm_up(program);
  on_host(program, [&] {
    launch_at(program, 11, 1ms);
    program.spend(9ms, 12);
    launch_at(program, 13, 1ms);
    wait_at(program, 14);
  });
  EXPECT_EQ(fact<Location>(analysed(program), "line").line, 12);
}

TEST(Profile, NoPredictedStepIsShorterThanItsKernelsInOneStream) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    SyntheticProgram program;
    std::mt19937 random(seed);
    for (int step = 0; step < 120; ++step) {
      program.launch(2ms), program.launch(2ms, SyntheticProgram::legacy, "second");
      program.sync();
      program.sleep(random() % 12 == 0 ? 9ms : 1ms + 1us * (random() % 700));
    }
    const Analysis analysis = analysed(program);
    const blame::Breakdown typical = blame::profile_of(analysis.spans()).processes.at(0).typical;
    EXPECT_GE(typical.charges.at(0).predicted.value(), 4ms) << seed;
    EXPECT_LT(typical.charges.at(0).predicted.value(), 4200us) << seed;
  }
}

}  // namespace
}  // namespace truelap
