// What a traced run says of the same program untraced.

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

TEST(UntracedEstimate, KeepsNoLeadAcrossABlockingCopy) {
  SyntheticProgram program;
  on_host(program, [&] {
    for (int launch = 0; launch < 200; ++launch) program.launch(50us);
    program.blocking_copy(10us);
    program.sleep(5ms);
    launch_and_wait(program, 50us);
  });
  note_costs(program);
  EXPECT_EQ(typical(analysed(program)).ledger[Term::tracer], 2 * cost_of_a_launch);
}

}  // namespace
}  // namespace truelap
