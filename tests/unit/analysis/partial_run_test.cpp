// Captures that hold only a part of a run.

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
