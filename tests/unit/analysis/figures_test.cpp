#include "core/analysis/work/card.h"
#include "core/model/text.h"
#include "core/wording/findings.h"
#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

Duration timed_kernel(SyntheticProgram& program, Duration length, int line = 10) {
  const Duration start = program.read_clock(line);
  program.at(line + 1);
  launch_and_wait(program, length);
  return program.subtract(program.read_clock(line + 2), start);
}

TEST(Rates, AreFoundWithTheirUnitsHoweverTheyAreLaidOut) {
  const std::vector<std::pair<const char*, const char*>> layouts{
      {"", "round {0}: {1:.2f} GB/s\n"},
      {"round,GB/s,ok\n", "{0},{1:.2f},yes\n"},
      {"round  Bandwidth (GB/s)\n-----\n", "{0}  {1:.2f}\n"},
      {"", "{{\"round\": {0}, \"gb_per_s\": {1:.3f}}}\n"},
      {"", "\r{0}/5 [bw={1:.2f}GB/s]"},
      {"", "round {0}: \x1b[1;32m{1:.2f}\x1b[0m GB/s\n"}};
  for (const auto& [heading, row] : layouts) {
    SyntheticProgram program;
    warm_up(program);
    program.print(heading);
    for (int round = 0; round < 5; ++round)
      program.print(fmt::format(fmt::runtime(row), round,
                                777.7 / milliseconds(timed_kernel(program, 2ms + round * round * 31us))));
    const Analysis analysis = analysed(program);
    ASSERT_EQ(analysis.figures.size(), 5) << row;
    EXPECT_NEAR(analysis.figures[0].per_second(numbers::Quantity::bytes).value_or(0), 387e9, 2e9) << row;
  }
}

TEST(Rates, OneNumberNeedsSupport) {
  for (const bool has_count : {false, true}) {
    SyntheticProgram program;
    warm_up(program);
    const double rate = 7919e3 / milliseconds(timed_kernel(program, 3ms));
    program.print(
        fmt::format("{}{} tokens/s\n", has_count ? "7,919 tokens at " : "", grouped(std::llround(rate))));
    EXPECT_EQ(analysed(program).figures.size(), has_count);
  }
}

/// Stops before its kernel ends, and leaves it running.
Duration unwaited_kernel(SyntheticProgram& program, Duration length, int line = 10) {
  const Duration start = program.read_clock(line);
  program.launch(length);
  program.sleep(length / 400);
  return program.subtract(program.read_clock(line + 2), start);
}

double last_corrected(SyntheticProgram& program) {
  const Analysis analysis = analysed(program);
  EXPECT_FALSE(analysis.figures.empty());
  return analysis.figures.empty() ? 0 : analysis.figures.back().corrected.value_or(0);
}

TEST(Corrections, TakeWorkFromTheTimerThatAbsorbedIt) {
  SyntheticProgram program;
  warm_up(program);
  const double old_ms = milliseconds(unwaited_kernel(program, 60ms)),
               new_ms = milliseconds(timed_kernel(program, 20ms, 20));
  program.print(
      fmt::format("old {:.5f} ms\nnew {:.5f} ms\nspeed-up {:.6f}x\n", old_ms, new_ms, old_ms / new_ms));
  EXPECT_NEAR(last_corrected(program), 3, 0.03);
}

TEST(Corrections, ReachASpeedUpOverTheCpu) {
  SyntheticProgram program;
  warm_up(program);
  const double gpu_ms = milliseconds(unwaited_kernel(program, 20ms));
  program.sync();
  program.print(
      fmt::format("CPU: 149.0853 ms\nGPU: {:.6f} ms\nSpeed-up: {:.2f}x\n", gpu_ms, 149.0853 / gpu_ms));
  EXPECT_NEAR(last_corrected(program), 149.0853 / 20, 0.05);
}

TEST(Corrections, OfTheWorstReadingAreOfTheWorstWork) {
  SyntheticProgram program;
  warm_up(program);
  Duration worst{};
  for (int round = 0; round < 20; ++round) {
    const Duration start = program.read_clock(10);
    program.launch(round == 7 ? 30ms : 2ms);
    program.sleep(round == 11 ? 51'234ns : round * 1013ns);
    worst = std::max(worst, program.subtract(program.read_clock(12), start));
    program.sync();
  }
  program.print(fmt::format("worst {:.6f} ms\n", milliseconds(worst)));
  EXPECT_NEAR(last_corrected(program), 30, 0.1);
}

TEST(Corrections, ReachARateOverTheTimeSinceTheStart) {
  SyntheticProgram program;
  warm_up(program);
  const Duration start = program.read_clock(10);
  for (int step = 1; step <= 6; ++step) {
    program.launch(4ms);
    program.sleep(step * 3137ns);
    program.print(fmt::format("{:.1f} img/s after {} images\n",
                              128e3 * step / milliseconds(program.subtract(program.read_clock(12), start)),
                              128 * step));
  }
  program.sync();
  EXPECT_NEAR(last_corrected(program), 32'000, 300);
}

TEST(Corrections, LeaveTheSoundRowsOfASortedTableAlone) {
  SyntheticProgram program;
  warm_up(program);
  std::map<double, const char*> rows;
  for (const auto& [name, length] : {std::pair("cublas", 4013us), {"naive", 8271us}, {"mine", 30'000us}}) {
    const Duration start = program.read_clock(10);
    program.launch(length);
    if (length < 10ms) program.sync();
    rows[milliseconds(program.subtract(program.read_clock(12), start))] = name;
    program.sync();
  }
  for (const auto& [time, name] : rows) program.print(fmt::format("{} {:.6f} ms\n", name, time));
  const Analysis analysis = analysed(program);
  ASSERT_EQ(analysis.figures.size(), 1);
  EXPECT_EQ(analysis.figures[0].label, "mine # ms");
  EXPECT_NEAR(analysis.figures[0].corrected.value_or(0), 30, 0.1);
}

TEST(Comparisons, WithinTheNoiseOfTheirReadingsAreToldSo) {
  for (const Duration gain : {30us, 900us}) {
    SyntheticProgram program;
    warm_up(program);
    std::array<double, 2> means{};
    for (const int side : {0, 1}) {
      for (int round = 0; round < 4; ++round)
        means[side] +=
            milliseconds(timed_kernel(program, 3ms - side * gain + round * 100us, 10 + 10 * side)) / 4;
    }
    program.print(fmt::format("old {:.4f} ms\nnew {:.4f} ms\n{:.2f}% faster\n", means[0], means[1],
                              100 * (means[0] - means[1]) / means[0]));
    const Analysis analysis = analysed(program);
    EXPECT_EQ(analysis.figures.at(0).shape, figures::Shape::change);
    EXPECT_THAT(outline(analysis),
                ElementsAre("10-12 sound", gain < 100us ? "20-22 sound (too-few-samples)" : "20-22 sound"));
  }
}

TEST(Card, ABandwidthIsHeldAgainstItsPeakAndItsCache) {
  const auto outline_of = [](std::uint64_t allocated, double moved) {
    SyntheticProgram program;
    Device& device = program.draft().devices.at(0);
    device.l2_bytes = 50 << 20;
    device.memory_bytes_per_second = 1'000'000'000'000;
    program.draft().allocations.push_back({program.now(), latest_time, 0, MemoryKind::device, allocated});
    warm_up(program);
    for (int round = 0; round < 5; ++round)
      program.print(fmt::format("{:.3f} GB/s\n",
                                moved / 1e6 / milliseconds(timed_kernel(program, 2ms + round * 31us))));
    return outline(analysed(program)).at(0);
  };
  EXPECT_EQ(outline_of(16 << 20, 4e9), "10-12 sound (above-peak)");
  EXPECT_EQ(outline_of(16 << 20, 1e9), "10-12 sound (warm-cache)");
  EXPECT_EQ(outline_of(900 << 20, 1e9), "10-12 sound");
}

TEST(Card, OccupancyIsLimitedByThreadsRegistersAndSharedMemory) {
  const work::Card hopper{.compute_capability = 90};
  EXPECT_EQ(work::occupancy_of({.block = {256, 1, 1}, .registers = 32}, hopper), 1);
  EXPECT_EQ(work::occupancy_of({.block = {32, 1, 1}, .registers = 32}, hopper), 0.5);
  EXPECT_EQ(work::occupancy_of({.block = {256, 1, 1}, .registers = 128}, hopper), 0.25);
  EXPECT_EQ(work::occupancy_of({.block = {128, 1, 1}, .registers = 32, .bytes = 100'000}, hopper), 0.125);
  EXPECT_FALSE(work::occupancy_of({.block = {256, 1, 1}, .registers = 32}, {}));
}

TEST(TimedWork, ThatChangesAfterItsFirstLaunchOrIsADebugBuildIsToldSo) {
  const auto outline_of = [](Duration first, bool is_debug) {
    SyntheticProgram program;
    warm_up(program);
    for (int round = 0; round < 30; ++round) timed_kernel(program, round == 0 ? first : 2ms);
    for (Work& work : program.draft().works) work.is_debug_build = is_debug;
    return outline(analysed(program)).at(0);
  };
  EXPECT_EQ(outline_of(7ms, false), "10-12 sound (changing-work)");
  EXPECT_EQ(outline_of(2ms, true), "10-12 sound (debug-build)");
  EXPECT_EQ(outline_of(3ms, false), "10-12 sound");
}

TEST(Migrations, AreASlowPathFromATenthOfAReading) {
  const auto told = [](int faulting_rounds, Duration moving) -> std::string {
    SyntheticProgram program;
    for (int round = 0; round < 5; ++round) {
      const Duration start = program.read_clock(10), extra = round < faulting_rounds ? moving : 0ms;
      if (extra > 0ms)
        program.draft().migrations.push_back(
            {.start = program.now() + 10us, .end = program.now() + extra, .bytes = 50'000'000});
      launch_and_wait(program, 10ms + extra);
      program.subtract(program.read_clock(20), start);
    }
    const Analysis analysis = analysed(program);
    const Stopwatch& stopwatch = analysis.stopwatches.at(0);
    const auto finding = std::ranges::find(stopwatch.findings, "slow-path", &Finding::id);
    return finding == stopwatch.findings.end() ? "" : wording::tell(analysis, stopwatch, *finding).message;
  };
  EXPECT_THAT(told(1, 5ms),
              testing::AllOf(HasSubstr("The first reading is 15.0"), HasSubstr("50 MB to the GPU")));
  EXPECT_THAT(told(5, 5ms), testing::StartsWith("Pages of managed memory were moving for 4.99"));
  EXPECT_EQ(told(5, 1ms), "");
}

TEST(Migrations, BackToTheHostAreToldWithTheirCause) {
  const auto told = [](MigrationCause cause) {
    SyntheticProgram program;
    on_host(program, [&] {
      program.draft().migrations.push_back({.start = program.now() + 10us,
                                            .end = program.now() + 5ms,
                                            .to_host = 1,
                                            .cause = cause,
                                            .bytes = 50'000'000});
      launch_and_wait(program, 10ms);
    });
    const Analysis analysis = analysed(program);
    const Stopwatch& stopwatch = analysis.stopwatches.at(0);
    return wording::tell(analysis, stopwatch, stopwatch.findings.at(0)).message;
  };
  EXPECT_THAT(told(MigrationCause::fault), HasSubstr("of it: at least 50 MB back to the host. "));
  EXPECT_THAT(told(MigrationCause::eviction), HasSubstr("back to the host, as the GPU's memory is full. "));
}

TEST(TimedWork, MayBeWaitingForTheHostsMemory) {
  const auto reason_with = [](MemoryKind kind) -> std::string {
    SyntheticProgram program;
    program.draft().allocations.push_back({program.now(), latest_time, 0, kind, 100 << 20});
    program.call(ApiKind::allocate, 100us);
    timed_kernel(program, 20ms);
    const Analysis analysis = analysed(program);
    return analysis.stopwatches.at(0).findings.empty() ? "" : fact(analysis, "reason");
  };
  EXPECT_EQ(reason_with(MemoryKind::managed), "migrating");
  EXPECT_EQ(reason_with(MemoryKind::pinned), "mapped");
  EXPECT_EQ(reason_with(MemoryKind::device), "");
}

}  // namespace
}  // namespace truelap
