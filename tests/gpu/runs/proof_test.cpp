// `truelap verify` on a real GPU, against fixed programs and against Nsight Compute.

#include <iostream>

#include "core/import/open_file.h"
#include "core/report/report.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

std::vector<runs::Outcome> outcomes_of(Experiment experiment, const report::Report& report) {
  const auto found = std::ranges::find(report.experiments, experiment, &runs::ExperimentResult::experiment);
  return found == report.experiments.end() ? std::vector<runs::Outcome>{} : found->outcomes;
}

class WaitOnGpu : public OnGpu, public testing::WithParamInterface<std::tuple<const char*, bool>> {};

TEST_P(WaitOnGpu, GivesWhatTheFixedTwinReads) {
  const auto& [name, in_pytorch] = GetParam();
  if (in_pytorch && !has_module("torch")) GTEST_SKIP() << "PyTorch is not installed";
  const std::string program = (in_pytorch ? "python3 $SOURCE/tests/gpu/runs/mistakes.py "
                                          : "$BUILD/share/truelap/examples/findings/") +
                              std::string(name);
  const Analysis twin =
      analysis::analyse(record("--readings-only -- " + program + " --fixed").capture.runs.at(0));
  const Outcome run = shell("truelap verify --runs 1 --force -o out.truelap -- " + program);
  const std::vector<runs::Outcome> outcomes = outcomes_of(Experiment::wait, report::make_report(run.capture));
  ASSERT_FALSE(outcomes.empty()) << run.err;
  for (const runs::Outcome& outcome : outcomes) {
    const auto fixed =
        static_cast<double>(ns(twin.readings[twin.stopwatches.at(outcome.stopwatch).typical].value));
    std::cout << name << ": with the wait " << ns(outcome.after) << " ns, the twin " << fixed << " ns\n";
    EXPECT_NEAR(ns(outcome.after), fixed, std::max(0.05 * fixed, 10e3)) << run.err;
  }
}

INSTANTIATE_TEST_SUITE_P(OnGpu, WaitOnGpu,
                         testing::Combine(testing::Values("stopped_early", "absorbed_backlog", "wrong_stream",
                                                          "queue_full"),
                                          testing::Bool()),
                         [](const auto& test) {
                           return std::get<0>(test.param) +
                                  std::string(std::get<1>(test.param) ? "_torch" : "");
                         });

TEST_F(OnGpu, TheColdFigureIsNsightComputesWithItsCacheControl) {
  if (shell("command -v nvcc && command -v ncu").status != 0) GTEST_SKIP() << "it needs nvcc and ncu";
  const Outcome run = shell(R"(nvcc -O2 -g -arch=native -o cached $SOURCE/tests/gpu/runs/cached.cu &&
    ncu --cache-control all --clock-control none --csv --metrics gpu__time_duration.sum ./cached >ncu.csv &&
    truelap verify --all --runs 2 -o out.truelap -- ./cached)");
  ASSERT_EQ(run.status, 0) << run.err;
  Capture joined = run.capture;
  joined.runs.push_back(importers::open_file(folder / "ncu.csv").runs.at(0));
  const report::Report report = report::make_report(joined);
  const std::vector<runs::Outcome> cold = outcomes_of(Experiment::cold, report);
  ASSERT_EQ(cold.size(), 5) << run.err;
  for (const runs::Outcome& outcome : cold) {
    // The program times kernel0 to kernel4 in turn.
    const std::string name = "kernel" + std::to_string(outcome.stopwatch);
    const auto theirs = std::ranges::find_if(report.profiled,
                                             [&name](const auto& one) { return one.name.starts_with(name); });
    ASSERT_NE(theirs, report.profiled.end()) << name;
    std::cout << name << ": warm " << ns(outcome.before) << " ns, cold " << ns(outcome.after) << " ns, ncu "
              << ns(theirs->profiled) << " ns\n";
    EXPECT_GT(theirs->profiled, 20us);
    EXPECT_NEAR(ns(outcome.after), ns(theirs->profiled), 0.1 * ns(theirs->profiled)) << name;
  }
}

}  // namespace
}  // namespace truelap
