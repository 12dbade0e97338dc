// Captures that hold only a part of a run.

#include "core/wording/profile.h"
#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

TEST(PartialRun, StoppedByASignalKeepsTheVerdictOfItsWholeReadings) {
  const auto outline_with = [](int whole, std::optional<int> signal) {
    SyntheticProgram program;
    for (int round = 0; round < whole + 4; ++round) {
      if (round == whole) program.draft().gaps.push_back({GapKind::lost, {program.now(), latest_time}});
      on_host(program, [&] {
        round < whole ? program.launch(1ms) : program.call(ApiKind::launch, 4us), program.sync();
      });
    }
    program.draft().info.signal = signal;
    return outline(analysed(program)).at(0);
  };
  EXPECT_EQ(outline_with(30, 15), "10-20 sound");
  EXPECT_EQ(outline_with(5, 15), "10-20 unknown");
  EXPECT_EQ(outline_with(30, std::nullopt), "10-20 unknown");
}

TEST(PartialRun, WorkFromBeforeItIsNotCalledAnotherThreads) {
  SyntheticProgram program;
  program.sleep(1s);
  program.draft().gaps.push_back({GapKind::paused, {earliest_time, program.now()}, 0});
  program.draft().operations.push_back({Time{900ms}, Time{1050ms}, no_id, SyntheticProgram::legacy, 0});
  program.sleep(1ms);
  on_host(program, [&] { program.sleep(50ms), launch_and_wait(program, 1ms); });
  const auto found = analysed(program).stopwatches.at(0).findings;
  const auto foreign = std::ranges::find(found, "foreign-work", &Finding::id);
  ASSERT_NE(foreign, found.end());
  EXPECT_NE(foreign->fact("is_earlier"), nullptr);
}

TEST(PartialRun, AQueueFromAPauseIsNotCalledIdleTime) {
  for (const bool waits_first : {false, true}) {
    SyntheticProgram program;
    program.launch(500ms);
    program.sleep(100ms);
    const Time resumed = program.now();
    program.draft().gaps.push_back({GapKind::paused, {earliest_time, resumed}, 0});
    program.draft().calls = {};
    program.draft().operations = {};
    program.sleep(50ms);
    if (waits_first) program.sync();
    launch_and_wait(program, 1ms);
    const Analysis analysis = analysed(program);
    EXPECT_THAT(analysis.notices, testing::Contains(testing::Field(&Notice::id, "earlier-work")));
    const blame::Profile profile =
        blame::profile_of(analysis.spans(), Interval{resumed + 1ms, resumed + 301ms}).processes.at(0);
    EXPECT_EQ(profile.typical.unrecorded, 300ms);
    EXPECT_THAT(wording::headline_of(profile),
                testing::AllOf(testing::HasSubstr("For 300.0 ms, the GPU seems to run work"),
                               testing::Not(testing::HasSubstr("%"))));
  }
}

TEST(PartialRun, IdleTimeAfterAPauseIsStillIdleTime) {
  SyntheticProgram program;
  program.sleep(100ms);
  program.draft().gaps.push_back({GapKind::paused, {earliest_time, program.now()}, 0});
  program.sleep(50ms);
  launch_and_wait(program, 1ms);
  const Analysis analysis = analysed(program);
  EXPECT_THAT(analysis.notices, testing::IsEmpty());
  EXPECT_EQ(blame::profile_of(analysis.spans(), Interval{program.now() - 40ms, program.now()})
                .processes.at(0)
                .typical.unrecorded,
            0ns);
}

TEST(PartialRun, HasNoStatisticAmongReadingsThatItLacks) {
  for (const int others : {0, 5}) {
    SyntheticProgram program;
    Duration sum{};
    for (int round = 1; round <= 8; ++round)
      sum += on_host(program, [&] { launch_and_wait(program, round * 1371us); });
    program.draft().gaps.push_back({GapKind::paused, {program.now(), latest_time}});
    for (int row = 0; row <= others; ++row)
      program.print(fmt::format("took {:.5f} ms\n", 1e-6 * ns(sum) / 8 + 0.37 * row));
    EXPECT_EQ(analysed(program).printed.size(), others == 0 ? 1 : 0);
  }
}

TEST(PartialRun, HasNoStatisticInAColumnOfReadings) {
  SyntheticProgram program;
  Duration sum{};
  for (int round = 1; round <= 8; ++round) {
    const Duration reading = on_host(program, [&] { launch_and_wait(program, round * round * 1371us); });
    program.print(fmt::format("took {:.5f} ms\n", 1e-6 * ns(reading)));
    sum += reading;
  }
  program.draft().gaps.push_back({GapKind::paused, {program.now(), latest_time}});
  program.sleep(1ms);
  program.print(fmt::format("took {:.5f} ms\n", 1e-6 * ns(sum) / 8));
  EXPECT_EQ(analysed(program).printed.size(), 8);
}

}  // namespace
}  // namespace truelap
