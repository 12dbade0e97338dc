// What a traced run says of the same program untraced, and of its managed memory.

#include <random>

#include "core/wording/findings.h"
#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

constexpr Duration cost_of_a_launch = 3us;

void note_costs(SyntheticProgram& program) {
  const std::vector<Api>& apis = program.draft().apis;
  const auto launch = std::ranges::find(apis, ApiKind::launch, &Api::kind) - apis.begin();
  program.draft().call_costs.push_back({static_cast<ApiId>(launch), 100, 300ns, 100ns});
}

/// Five readings of 300 launches. `host` and `kernel` give the lengths before and of each.
Analysis loop(bool is_traced, auto host, auto kernel) {
  SyntheticProgram program;
  for (int round = 0; round < 5; ++round) {
    const Duration start = program.read_clock(10);
    for (int launch = 0; launch < 300; ++launch) {
      program.sleep(host(launch) + (is_traced ? cost_of_a_launch : 0us));
      program.launch(kernel(launch));
    }
    program.sync();
    program.subtract(program.read_clock(20), start);
  }
  if (is_traced) note_costs(program);
  return analysed(program);
}

TEST(UntracedEstimate, IsTheReadingOfTheSameProgramWithoutTheCost) {
  constexpr unsigned seeds = 60;
  double errors = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    const unsigned longest_host = 1 + random() % 20, longest_kernel = 1 + random() % 40;
    std::vector<Duration> hosts, kernels;
    for (int launch = 0; launch < 300; ++launch) {
      hosts.push_back((random() % 100 == 0 ? 500 : random() % longest_host) * 1us);
      kernels.push_back((random() % 100 == 0 ? 300 : 1 + random() % longest_kernel) * 1us);
    }
    const auto reading_of = [&](bool is_traced) {
      return loop(
                 is_traced, [&](int at) { return hosts[at]; }, [&](int at) { return kernels[at]; })
          .readings[2];
    };
    const Reading traced = reading_of(true), untraced = reading_of(false);
    EXPECT_EQ(traced.ledger.total(), traced.value);
    EXPECT_EQ(untraced.ledger[Term::tracer], 0ns);
    const double error = 1.0 * ns(traced.value - traced.ledger[Term::tracer]) / ns(untraced.value) - 1;
    EXPECT_THAT(error, testing::AllOf(testing::Gt(-0.01), testing::Lt(0.05))) << "seed " << seed;
    errors += std::abs(error);
  }
  EXPECT_LT(errors / seeds, 0.01);
}

TEST(UntracedEstimate, IsToldWhereLaunchesSetThePaceAndNotWhereKernelsDo) {
  const auto with_kernels_of = [](Duration length) {
    return loop(
        true, [](int) { return 2us; }, [length](int) { return length; });
  };
  const Analysis paced = with_kernels_of(2us);
  EXPECT_THAT(outline(paced), ElementsAre("10-20 mixed gpu-idle (recording-cost)"));
  EXPECT_EQ(paced.readings[2].ledger[Term::tracer], 300 * cost_of_a_launch);
  const Stopwatch& stopwatch = paced.stopwatches[0];
  EXPECT_THAT(wording::tell(paced, stopwatch, stopwatch.findings.at(1)).message,
              HasSubstr("With no tool, it would read about 1.8"));
  const Analysis busy = with_kernels_of(50us);
  EXPECT_THAT(outline(busy), ElementsAre("10-20 sound"));
  EXPECT_EQ(busy.readings[2].ledger[Term::tracer], cost_of_a_launch);
}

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

}  // namespace
}  // namespace truelap
