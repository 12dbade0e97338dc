#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

TEST(HostStopwatch, RoundALaunchAndAWaitIsSoundWithAnExactLedger) {
  SyntheticProgram program;
  on_host(program, [&] { launch_and_wait(program, 2ms); });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 sound"));
  const Ledger ledger = typical(analysis).ledger;
  EXPECT_EQ(ledger[Term::kernels], 2ms);
  EXPECT_EQ(ledger[Term::launch], SyntheticProgram::launch_latency);
  EXPECT_EQ(ledger[Term::wait], SyntheticProgram::wake_latency);
  EXPECT_EQ(ledger[Term::unexplained], 0ns);
  EXPECT_EQ(ledger.total(), typical(analysis).value);
  EXPECT_EQ(analysis.stopwatches[0].id, "host:bench.cu:main:1");
}

TEST(StoppedEarly, MissesTheKernel) {
  SyntheticProgram program;
  on_host(program, [&] { program.launch(2ms, 0, "gemm"); });
  program.sync();
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 wrong stopped-early"));
  EXPECT_EQ(fact<Duration>(analysis, "missed"), 2ms);
  EXPECT_EQ(fact(analysis, "kernel"), "gemm");
}

TEST(StoppedEarly, ABlockingCopyIsAValidWait) {
  SyntheticProgram program;
  on_host(program, [&] {
    program.launch(2ms);
    program.blocking_copy(10us);
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound"));
}

TEST(StoppedEarly, AWaitOnAnEmptyStreamOrAnotherDeviceIsNot) {
  for (const DeviceId device : {0, 1}) {
    SyntheticProgram program;
    const StreamId idle = program.new_stream(StreamKind::non_blocking, device);
    on_host(program, [&] {
      program.launch(2ms);
      device == 0 ? program.sync_stream(idle) : program.sync(device);
    });
    const Analysis analysis = analysed(program);
    EXPECT_THAT(outline(analysis), ElementsAre("10-20 wrong stopped-early"));
    EXPECT_EQ(fact<std::int64_t>(analysis, device == 0 ? "waited_stream" : "waited_device"),
              device == 0 ? 8 : 1);
  }
}

TEST(StoppedEarly, WorkThatFinishedByLuckLeadsAllTheSame) {
  SyntheticProgram program;
  on_host(program, [&] {
    program.launch(2ms);
    program.sleep(9ms);
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 mixed stopped-early gpu-idle"));
  EXPECT_TRUE(fact<bool>(analysis, "by_luck"));
}

TEST(StoppedEarly, UnderATenthOfTheWorkIsANote) {
  SyntheticProgram program;
  on_host(program, [&] {
    launch_and_wait(program, 2ms);
    program.launch(20us);
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound (stopped-early)"));
}

TEST(StoppedEarly, HoldingTheFirstCudaCallIsNoExcuse) {
  SyntheticProgram program;
  on_host(program, [&] {
    program.call(ApiKind::context_setup, 200ms);
    program.launch(500ms);
  });
  program.sync();
  EXPECT_THAT(outline(analysed(program)), ElementsAre(testing::StartsWith("10-20 wrong stopped-early")));
}

TEST(StoppedEarly, AHostFunctionBehindTheWorkIsAValidWait) {
  SyntheticProgram program;
  on_host(program, [&] {
    program.launch(2ms);
    program.call(ApiKind::stream_hold, 2us);
    program.sleep(2020us);
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound"));
}

TEST(StoppedEarly, IsNotClaimedOfWorkThatWasWaitedForWhateverItsTimesSay) {
  SyntheticProgram program;
  on_host(program, [&] { launch_and_wait(program, 1ms); });
  program.draft().operations.plain().column<&Operation::end>()[0] += 300us;
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 unknown"));
}

TEST(StoppedEarly, AKernelShorterThanTheToleranceIsStillWrong) {
  SyntheticProgram program;
  on_host(program, [&] { program.launch(5us); });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 wrong stopped-early"));
}

TEST(StoppedEarly, APrefetchOnASideStreamIsOnlyANote) {
  SyntheticProgram program;
  const StreamId side = program.new_stream(StreamKind::non_blocking);
  on_host(program, [&] {
    program.launch(2ms);
    program.copy(3ms, side);
    program.sync_stream(0);
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound (stopped-early)"));
}

TEST(AbsorbedBacklog, IsLinkedToTheStopwatchThatStoppedEarly) {
  SyntheticProgram program;
  for (int i = 0; i < 5; ++i) {
    const Duration start = program.read_clock(10);
    program.launch(2ms);
    const Duration launched = program.read_clock(20);
    program.blocking_copy(100us);
    program.subtract(program.read_clock(25), launched);
    program.subtract(launched, start);
  }
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 wrong stopped-early", "20-25 mixed absorbed-backlog"));
  EXPECT_EQ(first_finding(analysis, 0).evidence.related, 1U);
  EXPECT_EQ(first_finding(analysis, 1).evidence.related, 0U);
  EXPECT_NEAR(ns(first_finding(analysis, 1).size), 2'000'000, 5'000);
}

TEST(AbsorbedBacklog, AKernelThatOutlastsTheSpanWasNotWaitedFor) {
  for (const Duration earlier : {Duration(1h), Duration(3ms)}) {
    SyntheticProgram program;
    const StreamId own = program.new_stream(StreamKind::non_blocking);
    warm_up(program);
    program.launch(earlier, program.new_stream(StreamKind::non_blocking), "persistent");
    on_host(program, [&] {
      program.sleep(4ms);
      program.launch(1ms, own);
      program.sync_stream(own);
    });
    const Analysis analysis = analysed(program);
    EXPECT_EQ(first_finding(analysis).id, "absorbed-backlog");
    EXPECT_EQ(first_finding(analysis).fact("outlasts") != nullptr, earlier == 1h);
  }
}

TEST(ForeignWork, IsThatOfAThreadWhichTimesItself) {
  SyntheticProgram program;
  const ThreadId other = program.new_thread();
  program.read_clock(10);
  program.switch_to(other);
  program.sleep(1us);
  program.read_clock(50);
  launch_and_wait(program, 3ms);
  program.read_clock(55);
  program.switch_to(0);
  program.sleep(10us);
  launch_and_wait(program, 1ms);
  program.read_clock(20);
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 mixed foreign-work", "50-55 sound"));
  EXPECT_EQ(typical(analysis).ledger[Term::foreign], 3ms);
}

TEST(Helpers, WorkOfAThreadThatKeepsStepIsOwnWork) {
  for (const char* name : {"pt_autograd_0", "thread 9 (pt_autograd_0)", "worker"}) {
    SyntheticProgram program;
    const ThreadId helper = program.new_thread(name);
    for (int i = 0; i < 4; ++i) {
      on_host(program, [&] {
        program.launch(1ms);
        program.switch_to(helper);
        program.join(0);
        program.launch(2ms);
        program.switch_to(0);
        program.join(helper);
        program.sync();
      });
    }
    const Analysis analysis = analysed(program);
    EXPECT_THAT(outline(analysis), ElementsAre("10-20 sound")) << name;
    EXPECT_EQ(typical(analysis).own.kernel_sum, 3ms);
  }
}

TEST(GpuIdle, HostWorkAndAllocationLandInTheirTerms) {
  SyntheticProgram program;
  launch_and_wait(program, 1ms);
  on_host(program, [&] {
    program.sleep(3ms);
    program.call(ApiKind::allocate, 500us);
    launch_and_wait(program, 1ms);
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 mixed gpu-idle allocation"));
  EXPECT_NEAR(ns(typical(analysis).ledger[Term::host]), 3'000'000, 1'000);
  EXPECT_EQ(typical(analysis).ledger[Term::allocation], 500us);
}

TEST(GpuIdle, ALaunchBoundLoopIsToldToFuse) {
  SyntheticProgram program;
  on_host(program, [&] {
    for (int i = 0; i < 1000; ++i) program.launch(1us);
    program.sync();
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 mixed gpu-idle (recording-cost)"));
  EXPECT_EQ(fact(analysis, "reason"), "short-kernels");
}

TEST(Unexplained, ALongWaitWithNoEvidenceIsNotCalledLaunchOrWait) {
  SyntheticProgram program;
  on_host(program, [&] {
    program.launch(1ms);
    program.call(ApiKind::device_wait, 6ms);
  });
  const Analysis analysis = analysed(program);
  EXPECT_GT(typical(analysis).ledger[Term::unexplained], 4700us);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 mixed"));
}

TEST(FirstCall, AndARecompileAreReportedApartFromTheSteadyState) {
  SyntheticProgram program;
  for (int i = 0; i < 6; ++i) {
    on_host(program, [&] {
      if (i == 0) program.call(ApiKind::context_setup, 200ms);
      if (i == 3) program.sleep(80ms);
      if (i == 3) program.call(ApiKind::module_load, 1ms);
      launch_and_wait(program, 2ms);
    });
  }
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 sound (first-call)"));
  EXPECT_EQ(fact<std::int64_t>(analysis, "number"), 1);
  EXPECT_NEAR(milliseconds(fact<Duration>(analysis, "reading")), 202, 0.05);
  EXPECT_NEAR(milliseconds(fact<Duration>(analysis, "steady")), 2.011, 0.0005);
  EXPECT_EQ(fact<std::int64_t>(analysis, "recompiled_in"), 4);
  EXPECT_NEAR(ns(analysis.readings[3].ledger[Term::setup]), 81'000'000, 1'000);
}

TEST(KernelFault, MakesTheStopwatchWrong) {
  SyntheticProgram program;
  on_host(program, [&] {
    program.launch(1ms);
    program.call(ApiKind::device_wait, 1010us, 700);
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 wrong kernel-fault"));
  EXPECT_EQ(fact<std::int64_t>(analysis, "result"), 700);
}

TEST(QueueFull, ExplainsAPlausibleFigureButNotOneThatWaited) {
  for (const bool waits : {false, true}) {
    SyntheticProgram program;
    on_host(program, [&] {
      for (int i = 0; i < 20; ++i) program.launch(1ms);
      program.draft().overheads.push_back({program.now(), program.now() + 10ms, 0, OverheadKind::queue_full});
      program.sleep(10ms);
      if (waits) program.sync();
    });
    EXPECT_THAT(outline(analysed(program)),
                ElementsAre(waits ? "10-20 sound" : "10-20 wrong stopped-early queue-full"));
  }
}

TEST(CpuClock, IsWrongWhenTheThreadSleepsAndANoteWhenItSpins) {
  for (const bool sleeps : {true, false}) {
    SyntheticProgram program;
    on_host(
        program,
        [&] {
          program.launch(2ms);
          if (sleeps) program.sleep(1900us);
          program.sync();
        },
        ClockKind::process_cpu, 1us);
    EXPECT_THAT(outline(analysed(program)),
                ElementsAre(sleeps ? "10-20 wrong cpu-clock" : "10-20 sound (cpu-clock)"));
  }
}

TEST(ClockStepped, GoesToTheClockTerm) {
  SyntheticProgram program;
  on_host(
      program,
      [&] {
        program.step_settable_clock(-5ms);
        launch_and_wait(program, 20ms);
      },
      ClockKind::settable);
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 wrong clock-stepped"));
  EXPECT_EQ(typical(analysis).ledger[Term::clock], -5ms);
}

TEST(Resolution, GivesTheStepOfACoarseClock) {
  SyntheticProgram program;
  on_host(
      program, [&] { launch_and_wait(program, 1ms); }, ClockKind::monotonic, 4ms);
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 wrong resolution"));
  EXPECT_EQ(fact<Duration>(analysis, "step"), 4ms);
}

TEST(RecordingCost, IsANoteAndDoesNotMakeAReadingMixed) {
  SyntheticProgram program;
  on_host(program, [&] {
    program.draft().overheads.push_back({program.now(), program.now() + 100us, 0, OverheadKind::tracer});
    program.sleep(100us);
    launch_and_wait(program, 1ms);
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 sound (recording-cost)"));
  EXPECT_EQ(first_finding(analysis).size, 100us);
}

TEST(WholeProgram, IsMixedEvenWithNoWait) {
  SyntheticProgram program;
  on_host(program, [&] {
    program.call(ApiKind::context_setup, 100ms);
    program.launch(1s);
  });
  EXPECT_EQ(analysed(program).stopwatches.at(0).verdict, Verdict::mixed);
}

}  // namespace
}  // namespace truelap
