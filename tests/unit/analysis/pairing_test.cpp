#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

using Stack = SyntheticProgram::Stack;

/// Each test runs with and without the readings in the output, once and in a loop.
class Pairing : public testing::TestWithParam<std::tuple<bool, int>> {
 protected:
  template <class Body>
  void repeat(Body body) {
    for (int i = 0; i < std::get<1>(GetParam()); ++i) body();
  }
  void show(const char* label, Duration time) {
    if (std::get<0>(GetParam())) program.print(fmt::format("{}: {:.6f} ms\n", label, milliseconds(time)));
  }
  /// No two kernels are alike, as on a real GPU.
  Duration length() { return 1ms + 7919ns * ++kernels; }
  void work() { launch_and_wait(program, length()); }

  SyntheticProgram program;
  int kernels = 0;
};

TEST_P(Pairing, BackToBackTimersLeaveTheWarmUpBetweenThemAlone) {
  repeat([&] {
    show("a", on_host(program, [&] { work(); }));
    program.launch(100us);
    program.sleep(200us);
    const Duration start = program.read_clock(24);
    work();
    show("b", program.read_clock(28) - start);
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound", "24-28 sound"));
}

TEST_P(Pairing, NestedTimers) {
  repeat([&] {
    const Duration start = program.read_clock(5);
    show("launch", on_host(program, [&] { program.launch(length()); }));
    program.sync();
    show("all", program.read_clock(25) - start);
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("5-25 sound", "10-20 wrong stopped-early"));
}

TEST_P(Pairing, ATimerClassIsShownAtItsCallers) {
  repeat([&] {
    for (const std::uint32_t line : {50, 60}) {
      program.read_clock(Stack{{3, "Timer::Timer()"}, {line}});
      const Duration start = program.read_clock(Stack{{4, "Timer::start()"}, {line + 1}});
      program.launch(length());
      if (line == 60) program.sync();
      show(line == 50 ? "a" : "b", program.read_clock(Stack{{6, "Timer::stop()"}, {line + 4}}) - start);
      program.sync();
    }
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("51-54 wrong stopped-early", "61-64 sound"));
}

TEST_P(Pairing, ATimingFunctionIsToldApartByItsCallers) {
  repeat([&] {
    for (const std::uint32_t line : {70, 80}) {
      const Duration start = program.read_clock(Stack{{10, "time_it"}, {line}});
      work();
      show(line == 70 ? "a" : "b", program.read_clock(Stack{{14, "time_it"}, {line}}) - start);
      work();
    }
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("70-70 sound", "80-80 sound"));
  EXPECT_EQ(analysis.stopwatches.at(1).timed_stop.line, 14U);
}

TEST_P(Pairing, LapsShareARead) {
  repeat([&] {
    const Duration start = program.read_clock(10);
    work();
    const Duration middle = program.read_clock(15);
    work();
    show("b", program.read_clock(20) - middle);
    show("a", middle - start);
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-15 sound", "15-20 sound"));
}

TEST_P(Pairing, AnAccumulatingTimerInsideAnOuterOne) {
  work();
  const Duration start = program.read_clock(2);
  Duration total{};
  for (int i = 0; i < 6; ++i) total += on_host(program, [&] { work(); });
  show("outer", program.read_clock(29) - start);
  show("total", total);
  EXPECT_THAT(outline(analysed(program)), ElementsAre("2-29 sound", "10-20 sound"));
}

TEST_P(Pairing, ALoggersTimestampIsNoStop) {
  repeat([&] {
    show("a", on_host(program, [&] {
           program.launch(length());
           program.read_clock(Stack{{99, "log_line"}, {15}});
           program.sync();
         }));
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound"));
}

TEST_P(Pairing, ATimestampThatIsPrintedAsItIsIsNoStop) {
  repeat([&] {
    const auto body = [&] {
      program.launch(length());
      program.print(
          fmt::format("[{:.6f}] launched\n", ns(program.read_clock(15, ClockKind::settable)) / 1e9));
      program.sync();
    };
    show("a", on_host(program, body, ClockKind::settable));
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound"));
}

TEST_P(Pairing, ABusyWaitInsideTheSpanIsNoStop) {
  repeat([&] {
    show("a", on_host(program, [&] {
           program.launch(length());
           program.read_clock(13);
           for (int i = 0; i < 50; ++i) program.read_clock(14);
           program.sync();
         }));
  });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound"));
}

TEST_P(Pairing, AHostOnlyTimerStaysOutOfTheWay) {
  repeat([&] {
    const Duration start = program.read_clock(3);
    program.sleep(length());
    show("load", program.read_clock(5) - start);
    show("a", on_host(program, [&] { work(); }));
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 sound"));
  EXPECT_EQ(analysis.spans().host_only_timers, 1U);
}

TEST_P(Pairing, ThreadsThatRunTheSameLinesAreOneStopwatch) {
  const std::array threads{ThreadId{0}, program.new_thread()};
  const std::array streams{program.new_stream(StreamKind::non_blocking),
                           program.new_stream(StreamKind::non_blocking)};
  for (const ThreadId thread : threads) {
    program.switch_to(thread);
    repeat([&] {
      show("a", on_host(program, [&] {
             program.launch(length(), streams[thread]);
             program.sync_stream(streams[thread]);
           }));
    });
  }
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 sound"));
  EXPECT_EQ(analysis.readings.size(), 2U * std::get<1>(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(PrintedAndRepeated, Pairing,
                         testing::Combine(testing::Bool(), testing::Values(1, 8)));

SyntheticProgram three_reads() {
  SyntheticProgram program;
  on_host(program, [&] {
    program.launch(2ms);
    program.read_clock(15);
    program.sync();
  });
  return program;
}

TEST(DoubtfulPair, GetsNoVerdictAndSaysHowToConfirmIt) {
  SyntheticProgram program = three_reads();
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-15 unknown", "15-20 mixed absorbed-backlog"));
  EXPECT_EQ(analysis.stopwatches[0].doubt, verdicts::Doubt::pairing);
}

TEST(DoubtfulPair, AWarmUpBetweenTwoTimersIsNotCalledWrong) {
  SyntheticProgram program;
  program.read_clock(3);
  program.sleep(5ms);
  program.read_clock(5);
  program.launch(1ms);
  on_host(program, [&] { launch_and_wait(program, 1ms); });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("3-20 mixed gpu-idle", "5-10 unknown"));
}

TEST(PairingByHand, OverridesTheEvidence) {
  SyntheticProgram program = three_reads();
  const auto trace = std::move(program).finish();
  EXPECT_THAT(outline(analysis::analyse(trace, {.pair = {{"bench.cu:10", "bench.cu:20"}}})),
              ElementsAre("10-20 sound"));
  EXPECT_THAT(outline(analysis::analyse(trace, {.pair = {{"bench.cu:10", "bench.cu:15"}},
                                                .unpair = {{"bench.cu:15", "bench.cu:20"}}})),
              ElementsAre("10-15 wrong stopped-early"));
  EXPECT_EQ(analysis::analyse(trace, {.pair = {{"bench.cu:10", "bench.cu:99"}}}).notices.at(0).id,
            "pair-not-found");
}

TEST(OneLapLine, IsAStopwatchOnlyIfItsDifferencesArePrinted) {
  for (const bool prints : {true, false}) {
    SyntheticProgram program;
    Duration last = program.read_clock(12);
    for (int i = 0; i < 8; ++i) {
      launch_and_wait(program, 1ms + i * 31us);
      const Duration now = program.read_clock(12);
      if (prints) program.print(fmt::format("step {} took {:.3f} ms\n", i, milliseconds(now - last)));
      last = now;
    }
    EXPECT_EQ(outline(analysed(program)),
              prints ? std::vector<std::string>{"12-12 sound"} : std::vector<std::string>{});
  }
}

TEST(ALoopThatRestartsItsClock, IsTimedFromTheRestart) {
  SyntheticProgram program("train.py");
  program.read_clock(17);
  for (int i = 0; i < 8; ++i) {
    program.blocking_copy(1ms);
    program.read_clock(20);
    launch_and_wait(program, 3ms);
    program.read_clock(24);
    program.read_clock(25);
  }
  EXPECT_THAT(outline(analysed(program)), ElementsAre("25-20 sound", "25-24 sound"));
}

TEST(TimeSinceTheStart, IsNeverWrong) {
  SyntheticProgram program;
  const Duration start = program.read_clock(3);
  for (int i = 0; i < 8; ++i) {
    program.launch(1ms + i * 31us);
    program.print(fmt::format("[{:.3f} ms] launched\n", milliseconds(program.read_clock(12) - start)));
    program.sync();
  }
  EXPECT_EQ(analysed(program).stopwatches.at(0).verdict, Verdict::mixed);
}

}  // namespace
}  // namespace truelap
