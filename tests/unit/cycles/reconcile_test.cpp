#include "core/cycles/reconcile.h"

#include <gmock/gmock.h>

#include "core/cycles/typed_numbers.h"
#include "core/import/open_file.h"
#include "core/model/error.h"
#include "tests/support/synthetic_program.h"

namespace truelap::cycles {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

Reconciliation from_typed(const TypedNumbers& typed) {
  return reconcile(with_typed_numbers({}, typed).at(0));
}

TEST(Cycles, ReconcilesATeslaK80) {
  const Reconciliation k80 = from_typed({.cycles = "15,530,199",
                                         .sms = "13",
                                         .clock = "820MHz",
                                         .duration = "2.1803 ms",
                                         .transactions = "3,923,834",
                                         .throughput = "56.983216GB/s"});
  EXPECT_NEAR(k80.find("naive")->ns, 18.94e6, 5e3);
  EXPECT_NEAR(k80.find("per_sm")->ns, 1.457e6, 5e2);
  EXPECT_FALSE(k80.find("per_sm")->agrees);
  EXPECT_NEAR(*k80.implied_clock_hz, 548e6, 5e5);
  EXPECT_NEAR(k80.find("l2")->ns, 2.20e6, 5e3);
  EXPECT_EQ(k80.applies, "l2");
  EXPECT_THAT(k80.notes,
              Contains(AllOf(HasSubstr("below its top clock"), HasSubstr("not all SMs were counted"))));
}

TEST(Cycles, AsksForWhatIsMissingAndGuessesNothing) {
  const Reconciliation no_sms =
      from_typed({.cycles = "15530199", .clock = "0.82 GHz", .duration = "2180.3us"});
  EXPECT_THAT(no_sms.missing, ElementsAre("sms"));
  EXPECT_FALSE(no_sms.find("per_sm"));
  EXPECT_FALSE(no_sms.implied_clock_hz);
  EXPECT_EQ(no_sms.applies, "");
  const Reconciliation bare = from_typed({.cycles = "1.5e7", .sms = "13"});
  EXPECT_THAT(bare.missing, ElementsAre("clock", "duration"));
  EXPECT_TRUE(bare.derivations.empty());
}

TEST(Cycles, RefusesNumbersThatCouldMeanTwoThings) {
  for (const char* duration : {"2.18", "2,18ms", "2,180ms", "-2ms", "0ms", "nanms", "2 MHz", "1e400s"}) {
    EXPECT_THROW(from_typed({.duration = duration}), Error) << duration;
  }
  for (const char* count : {"15,53", "15.530.199", "13.5", "0", "inf"}) {
    EXPECT_THROW(from_typed({.cycles = count}), Error) << count;
  }
  EXPECT_THROW(from_typed({.clock = "820"}), Error);
  EXPECT_THROW(with_typed_numbers({{}, {}}, {.duration = "2ms"}), Error);
}

TEST(Cycles, TellsIdleSmsFromImbalance) {
  const auto of = [](double blocks, SmCycles active) {
    return reconcile({.blocks = blocks, .active = active, .sms = 100});
  };
  EXPECT_EQ(of(200, {.sum = 99e6, .minimum = 0.98e6, .maximum = 1e6}).balance, Balance::balanced);
  EXPECT_EQ(of(100, {.sum = 103e6, .minimum = 1e6, .maximum = 4e6}).balance, Balance::imbalanced);
  EXPECT_EQ(of(8, {.sum = 7.99e6, .minimum = 0, .maximum = 1e6}).busy_sms, 8);
  EXPECT_EQ(of(2, {.sum = 1500, .minimum = 0, .maximum = 940}).balance, Balance::idle_sms);
  const Reconciliation both = of(8, {.sum = 11e6, .minimum = 0, .maximum = 4e6});
  EXPECT_EQ(both.balance, Balance::imbalanced);
  EXPECT_FALSE(both.busy_sms);
}

TEST(Cycles, HoldsCountersAgainstTheSameLaunchesOfTheTracedRun) {
  SyntheticProgram traced;
  for (const Duration length : {1ms, 3ms, 50ms}) traced.launch(length);
  traced.launch(7ms, SyntheticProgram::legacy, "other");
  traced.sync();
  TraceBuilder counted;
  counted.draft().info = {.kind = RunKind::counters, .synthetic = true};
  counted.draft().summaries.push_back({.work = counted.work({.name = counted.name("kernel")}),
                                       .launches = 2,
                                       .metrics = {{"sm__cycles_elapsed.avg", "cycle", 3e6}}});
  const auto kernels = kernel_counts({{std::move(traced).finish(), std::move(counted).finish()}});
  ASSERT_EQ(kernels.size(), 1);
  EXPECT_EQ(kernels[0].traced_ns, 2e6);
  EXPECT_EQ(reconcile(kernels[0]).implied_clock_hz, 1.5e9);
}

TEST(Cycles, ReadsNsightComputeOnAnH200) {
  if (!std::filesystem::exists(TRUELAP_SAMPLES)) GTEST_SKIP() << "no samples";
  for (const char* file :
       {TRUELAP_SAMPLES "/ncu-csv/h200-fma-details.csv", TRUELAP_SAMPLES "/ncu-csv/h200-fma-raw.csv"}) {
    const auto kernels = kernel_counts(importers::open_file(file));
    ASSERT_EQ(kernels.size(), 3);
    for (const KernelCounts& counts : kernels)
      EXPECT_NEAR(*reconcile(counts).implied_clock_hz, 1980e6, 9.9e6);
    const Reconciliation first = reconcile(kernels[0]);
    EXPECT_EQ(first.busy_sms, 8);
    EXPECT_EQ(first.counts.sms, 132);
  }
}

}  // namespace
}  // namespace truelap::cycles
