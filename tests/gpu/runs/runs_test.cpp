// Repeats, sweeps, comparison and counters on a real GPU, which must be otherwise idle.

#include <iostream>

#include "core/import/open_file.h"
#include "core/report/report.h"
#include "core/runs/compare.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

const std::string examples = " -- $BUILD/share/truelap/examples/";

std::string cause_of_two_modes(const Outcome& run) {
  const auto modes = report::make_report(run.capture).repeats.at(0).subjects.at(0).modes;
  EXPECT_EQ(modes.size(), 2) << run.err;
  EXPECT_THAT(modes.at(1).runs, testing::ElementsAre(1, 3, 5, 7));
  return std::string(modes.at(1).cause->id);
}

TEST_F(OnGpu, ASecondProcessInSomeRunsIsNamed) {
  EXPECT_EQ(cause_of_two_modes(record("--runs 8" + examples + "unsteady --second-process --alternate=turn")),
            "shared-gpu");
}

TEST_F(OnGpu, HostWorkInSomeRunsIsNamed) {
  EXPECT_EQ(cause_of_two_modes(record("--runs 8" + examples + "unsteady --host-work --alternate=turn")),
            "gpu-idle");
}

// Seven sets of five runs make 21 pairs.
TEST_F(OnGpu, AProgramIsTheSameAsItselfAndThreePercentIsCaught) {
  const report::Report same = report::make_report(record("--runs 35" + examples + "unsteady").capture);
  const runs::Runs runs = report::runs_of(same);
  const auto set = [&runs](int index) {
    return runs::Runs(runs.begin() + 5 * index, runs.begin() + 5 * index + 5);
  };
  int changes = 0;
  for (int a = 0; a < 7; ++a) {
    for (int b = a + 1; b < 7; ++b) {
      for (const runs::ComparedSubject& row : runs::compare(set(a), set(b)).subjects)
        changes += row.cause.has_value();
    }
  }
  EXPECT_LE(changes, 1);

  const report::Report slower =
      report::make_report(record("--runs 5" + examples + "unsteady --steps=2060000").capture);
  const auto rows = runs::compare(set(0), report::runs_of(slower)).subjects;
  ASSERT_EQ(rows.size(), 2);
  for (const runs::ComparedSubject& row : rows) {
    EXPECT_EQ(row.change, runs::Change::slower);
    std::cout << row.title() << ": " << runs::format_relative(row.relative.value()) << "; " << changes
              << " false changes\n";
  }
}

TEST_F(OnGpu, ASweepShowsWhichPrintedFigureIsPerIteration) {
  const Outcome run = record("--sweep N=10,100,200" + examples + "per_iteration -iter={N}");
  const runs::Sweep sweep = report::make_report(run.capture).sweep.value();
  int flat = 0;
  for (const runs::SweepSeries& series : sweep.series) {
    const bool per_iteration = series.id.starts_with("Time by events");
    flat += per_iteration;
    EXPECT_EQ(series.trend, per_iteration ? runs::Trend::flat : runs::Trend::linear)
        << series.title << run.err;
  }
  EXPECT_EQ(flat, 1) << run.err;
}

TEST_F(OnGpu, CountersAgreeWithTheTraceAndWithNsightCompute) {
  const Outcome run = record("--counters" + examples + "cycles");
  const auto ours = report::make_report(run.capture).cycles;
  ASSERT_EQ(ours.size(), 4) << run.err;
  for (const cycles::Reconciliation& kernel : ours)
    EXPECT_NEAR(kernel.find("busiest_sm")->ratio.value(), 1, 0.03);
  EXPECT_EQ(ours[1].busy_sms, 8);
  EXPECT_EQ(ours[2].balance, cycles::Balance::balanced);
  EXPECT_EQ(ours[3].balance, cycles::Balance::imbalanced);

  if (shell("command -v ncu").status != 0) GTEST_SKIP() << "there is no ncu to compare with";
  shell(
      "ncu --clock-control none --csv --metrics gpu__time_duration.sum,sm__cycles_elapsed,sm__cycles_active "
      "$BUILD/share/truelap/examples/cycles >ncu.csv");
  const auto theirs = report::make_report(importers::open_file(folder / "ncu.csv")).cycles;
  ASSERT_EQ(theirs.size(), ours.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const cycles::KernelCounts& a = ours[i].counts;
    const cycles::KernelCounts& b = theirs[i].counts;
    for (const double ratio : {*a.profiled_ns / *b.profiled_ns, *a.elapsed.sum / *b.elapsed.sum,
                               *a.active.sum / *b.active.sum, *a.active.maximum / *b.active.maximum}) {
      EXPECT_NEAR(ratio, 1, 0.02) << a.shape;
      std::cout << a.shape << ": ours / ncu = " << ratio << '\n';
    }
  }
}

}  // namespace
}  // namespace truelap
