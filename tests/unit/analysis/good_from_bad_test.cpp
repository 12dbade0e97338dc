// Verdicts that tell good timers from bad ones, and stopwatches that time several things.

#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

using Stack = SyntheticProgram::Stack;

std::vector<std::string> groups_of(const Analysis& analysis) {
  std::vector<std::string> lines;
  for (const verdicts::Group& group : analysis.stopwatches.at(0).groups)
    lines.push_back(fmt::format("{} x{} {}", group.label, group.readings.size(), name_of(group.verdict)));
  return lines;
}

TEST(QueuedGaps, AreTheGpusOwn) {
  SyntheticProgram program;
  on_host(program, [&] {
    for (int i = 0; i < 1000; ++i) program.launch(12us);
    program.sync();
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 sound"));
  EXPECT_GT(typical(analysis).ledger.queued_gaps, 980us);
}

TEST(QueuedGaps, AreNotThoseOfAHostThatCannotKeepUp) {
  SyntheticProgram program;
  on_host(program, [&] {
    for (int i = 0; i < 1000; ++i) program.launch(1us);
    program.sync();
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 mixed gpu-idle (recording-cost)"));
  EXPECT_EQ(fact(analysis, "reason"), "short-kernels");
}

TEST(GpuIdleReason, IsTheWaitInEachRound) {
  SyntheticProgram program;
  on_host(program, [&] {
    for (int i = 0; i < 300; ++i) {
      launch_and_wait(program, 100us);
      program.sleep(10us);
    }
  });
  EXPECT_EQ(fact(analysed(program), "reason"), "waits");
}

TEST(GpuIdleReason, IsTheHostsOwnWorkHoweverShort) {
  SyntheticProgram program;
  on_host(program, [&] {
    launch_and_wait(program, 1ms);
    program.sleep(297us);
  });
  EXPECT_EQ(fact(analysed(program), "reason"), "host-work");
}

TEST(SubmitTime, NeedsEventsOnTheSameWorkAndALabelThatSaysSo) {
  for (const auto& [label, has_events, expected] :
       {std::tuple{"CPU, to submit", true, "10-20 mixed submit-time"},
        {"kernel", true, "10-20 wrong stopped-early"},
        {"CPU, to submit", false, "10-20 wrong stopped-early"}}) {
    SyntheticProgram program;
    const EventId first = program.new_event(), last = program.new_event();
    const Duration start = program.read_clock(10);
    program.record(first, 11);
    program.launch(3ms);
    program.record(last, 13);
    const Duration host = program.subtract(program.read_clock(20), start);
    program.sync();
    if (has_events) program.elapsed(first, last);
    program.print(fmt::format("{}: {:.2f} ms\n", label, milliseconds(host)));
    EXPECT_EQ(outline(analysed(program)).at(0), expected);
  }
}

TEST(NothingRan, ACachedAnswerLeadsWhereTheSameCodeTimesKernels) {
  SyntheticProgram program("contest.py");
  for (const std::uint32_t caller : {32, 33}) {
    program.read_clock(Stack{{22, "score"}, {caller}});
    if (caller == 32) program.launch(3ms);
    program.sync();
    program.read_clock(Stack{{24, "score"}, {caller}});
  }
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("32-32 sound", "33-33 mixed nothing-ran"));
  EXPECT_NE(analysis.stopwatches.at(1).leading(), nullptr);
}

TEST(PrintedZero, IsAFinding) {
  SyntheticProgram program;
  on_host(program, [&] { launch_and_wait(program, 5ms); });
  program.print("took 0 s\n");
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 sound (printed-zero)"));
  EXPECT_EQ(fact<Duration>(analysis, "last_digit"), 1s);
}

TEST(SlowReadings, AreCitedIfTheyHoldMuchOfTheTotal) {
  for (const Duration pause : {90ms, 6ms}) {
    SyntheticProgram program;
    for (int i = 0; i < 100; ++i) {
      on_host(program, [&] {
        launch_and_wait(program, 1ms);
        if (i % 40 == 39) program.sleep(pause + i * 1us);
      });
    }
    const Analysis analysis = analysed(program);
    const std::vector<Finding>& found = analysis.stopwatches.at(0).findings;
    const auto slow = std::ranges::find(found, "slow-readings", &Finding::id);
    ASSERT_EQ(slow != found.end(), pause == 90ms);
    if (slow == found.end()) continue;
    EXPECT_EQ(std::get<std::int64_t>(*slow->fact("number")), 80);
    EXPECT_EQ(std::get<std::string>(*slow->fact("term")), "host");
  }
}

TEST(FirstCall, CitesTheLargestSetUpAndNotTheFirst) {
  SyntheticProgram program;
  for (int i = 0; i < 20; ++i) {
    on_host(program, [&] {
      if (i == 0) program.call(ApiKind::module_load, 483us);
      if (i == 5 || i == 11) program.call(ApiKind::module_load, 1s + i * 1ms);
      launch_and_wait(program, 1ms);
    });
  }
  const Analysis analysis = analysed(program);
  EXPECT_EQ(fact<std::int64_t>(analysis, "number"), 12);
  EXPECT_EQ(fact<std::int64_t>(analysis, "setups"), 2);
}

SyntheticProgram sizes(bool prints) {
  SyntheticProgram program;
  for (const int size : {1, 1000, 2000}) {
    Duration total{};
    for (int round = 0; round < 4; ++round) {
      total += on_host(program, [&] {
        for (int i = 0; i < 20; ++i) program.launch(size * 1us + round * 13ns);
        program.sync();
      });
    }
    if (prints) program.print(fmt::format("n= {:4}   {:.5f} ms\n", size, milliseconds(total) / 4));
  }
  return program;
}

TEST(Groups, AreLabelledFromTheOutputAndJudgedOneByOne) {
  SyntheticProgram program = sizes(true);
  const Analysis analysis = analysed(program);
  EXPECT_THAT(groups_of(analysis), ElementsAre("n=1 x4 mixed", "n=1000 x4 sound", "n=2000 x4 sound"));
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 mixed gpu-idle (recording-cost)"));
  EXPECT_EQ(first_finding(analysis).group, 0U);
}

TEST(Groups, AreFoundWithoutOutputWhereTheWorkSteps) {
  SyntheticProgram program = sizes(false);
  EXPECT_THAT(groups_of(analysed(program)),
              ElementsAre(HasSubstr("x4 mixed"), HasSubstr("#2 x4 sound"), HasSubstr("#3 x4 sound")));
}

TEST(Groups, AreNotMadeOfRoundsOrOfWorkThatVariesFreely) {
  for (const bool varies : {false, true}) {
    SyntheticProgram program;
    for (int step = 0; step < 40; ++step) {
      const Duration time = on_host(program, [&] {
        program.launch((step == 7 && !varies ? 3ms : 1ms) + step * 3us, 0,
                       fmt::format("attend{}", varies ? step / 4 : 0));
        program.sync();
      });
      program.print(fmt::format("step {}: {:.4f} ms\n", step, milliseconds(time)));
    }
    EXPECT_THAT(groups_of(analysed(program)), IsEmpty());
  }
}

TEST(WithoutLines, AStopwatchIsNamedByItsKernelAndItsPrintedLine) {
  SyntheticProgram program;
  const Duration time = on_host(program, [&] {
    program.launch(10us, 0, "clear");
    program.launch(2ms, 0, "transpose");
    program.sync();
  });
  program.print(fmt::format("By rows: {:.5f} ms\n", milliseconds(time)));
  for (Frame& frame : program.draft().frames)
    frame = {.function = frame.function, .module = frame.module, .offset = frame.offset};
  EXPECT_EQ(analysed(program).stopwatches.at(0).label, "transpose, \"By rows\"");
}

}  // namespace
}  // namespace truelap
