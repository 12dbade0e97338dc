// Clock reads and printed numbers that look like mistakes and are not.

#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

TEST(StrayReads, DeadlineCheckAfterACorrectTimer) {
  SyntheticProgram program("bench.py");
  warm_up(program);
  program.read_clock(5);
  for (int i = 0; i < 50; ++i) {
    program.sync();
    program.read_clock(10);
    launch_and_wait(program, 2ms + i * 1us);
    program.read_clock(13);
    program.launch(300us);   // Reset the state.
    program.read_clock(16);  // if time() > deadline: break
  }
  program.sync();
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-13 sound"));
}

TEST(StrayReads, StampAheadOfAWarmUpInALoop) {
  SyntheticProgram program("bench.py");
  warm_up(program);
  for (int i = 0; i < 6; ++i) {
    program.read_clock(5, ClockKind::settable);  // row["timestamp"] = time.time()
    program.launch(3ms);                         // Make the inputs.
    on_host(
        program, [&] { launch_and_wait(program, 200ms); }, ClockKind::settable);
  }
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound"));
}

TEST(StrayReads, ProgressLinesWithTheTimeOfDay) {
  SyntheticProgram program("train.py");
  warm_up(program);
  for (int i = 0; i < 5; ++i) {  // print(datetime.now().strftime("%H:%M:%S"), ...)
    program.read_clock(8, ClockKind::settable);
    program.print("08:00:00 warming up\n");
    program.launch(20ms);
    program.read_clock(12, ClockKind::settable);
    program.print("08:00:00 measuring\n");
    program.print(fmt::format("{:.3f} ms\n", on_events(program, [&] { program.launch(20ms + i * 77us); })));
  }
  EXPECT_THAT(outline(analysed(program)), ElementsAre("8-12 unknown", "30-40 sound"));
}

TEST(StrayReads, ProgressEveryTenRoundsOfACorrectTimer) {
  SyntheticProgram program("train.py");
  warm_up(program);
  const Duration start = program.read_clock(10);
  for (int i = 0; i < 15; ++i) {
    program.launch(5ms);
    if (i % 10 == 9)
      program.print(fmt::format("step {} at {:.6f} ms\n", i, milliseconds(program.read_clock(14) - start)));
  }
  program.sync();
  program.print(fmt::format("total {:.2f} s\n", milliseconds(program.read_clock(20) - start) / 1e3));
  EXPECT_THAT(outline(analysed(program)), Contains(HasSubstr("10-20 sound")));
}

TEST(StrayReads, OuterTimerRoundNineInnerOnes) {
  SyntheticProgram program;
  warm_up(program);
  program.read_clock(2);
  for (int size = 0; size < 4; ++size) {
    program.read_clock(5);
    for (int k = 1; k <= 9; ++k) {
      program.launch(100us);  // Clear the output.
      program.read_clock(10 * k);
      launch_and_wait(program, 5ms);
      program.read_clock(10 * k + 3);
    }
    program.read_clock(200);
  }
  program.read_clock(210);
  const auto lines = outline(analysed(program));
  for (const char* pair : {"10-13", "20-23", "5-200"}) EXPECT_THAT(lines, Contains(HasSubstr(pair)));
}

TEST(StrayReads, SeventyTimersInsideATotal) {
  SyntheticProgram program;
  warm_up(program);
  program.read_clock(2);
  for (int k = 1; k <= 70; ++k) {
    program.launch(100us);
    program.read_clock(10 * k);
    launch_and_wait(program, 5ms);
    program.read_clock(10 * k + 3);
  }
  program.read_clock(2000);
  const auto lines = outline(analysed(program));
  EXPECT_EQ(lines.size(), 71U);
  EXPECT_THAT(lines, Contains(HasSubstr("640-643 sound")));
  EXPECT_THAT(lines, Contains(HasSubstr("2-2000")));
}

TEST(UnitSlip, PingPongPerIterationIsNoUnitSlip) {
  SyntheticProgram program;
  warm_up(program);
  const float ms = on_events(program, [&] {
    for (int i = 0; i < 2000; ++i) program.launch(61'370ns);
  });
  program.print(fmt::format("Time per iteration: {:.5f} ms\n", ms / 1000));
  EXPECT_THAT(outline(analysed(program)), ElementsAre("30-40 sound (per-iteration)"));
}

TEST(UnitSlip, PerImageOfAThousandIsNoUnitSlip) {
  SyntheticProgram program("infer.py");
  warm_up(program);
  const Duration t = on_host(program, [&] {
    for (int i = 0; i < 10; ++i) program.launch(61'370us);
    program.sync();
  });
  program.print(fmt::format("1000 images, {:.4f} ms per image\n", milliseconds(t) / 1000));
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 sound (per-iteration)"));
}

}  // namespace
}  // namespace truelap
