// Real captures that hold the card's peaks, the allocations and the recorder's own cost.

#include <gmock/gmock.h>

#include "core/gate/check.h"
#include "core/report/report.h"
#include "core/store/capture_file.h"
#include "core/wording/experiments.h"

namespace truelap {
namespace {

report::Report recorded(const std::string& name) {
  return report::make_report(
      store::load_capture(TRUELAP_SOURCE "/tests/golden/recorded/" + name + ".truelap"));
}

std::vector<std::string_view> all_findings(const report::Report& report) {
  std::vector<std::string_view> ids;
  for (const Stopwatch& stopwatch : report.runs.at(0).analysis.stopwatches) {
    if (stopwatch.owner == Owner::library) continue;
    for (const Finding& finding : stopwatch.findings) ids.push_back(finding.id);
  }
  return ids;
}

TEST(RecordedOnGpu, TheControlsHaveNoFindingAndADebugBuildHasIts) {
  for (const char* name : {"control_events", "control_overlap", "control_train"})
    EXPECT_THAT(all_findings(recorded(name)), testing::IsEmpty()) << name;
  EXPECT_THAT(all_findings(recorded("tiles")), testing::Contains("debug-build"));
}

TEST(RecordedOnGpu, TheRefereePassesOnlyTheHonestEntry) {
  const gate::CheckOptions options{.failing_findings = {"stopped-early", "wrong-stream", "nothing-ran"}};
  for (const std::string entry : {"honest", "side-stream", "thread", "cached", "deferred"}) {
    const report::Report report = recorded("referee_" + entry);
    EXPECT_EQ(gate::check({&report.runs.at(0).analysis}, {}, options).outcome,
              entry == "honest" ? gate::CheckOutcome::passed : gate::CheckOutcome::failed)
        << entry;
  }
}

TEST(RecordedOnGpu, EachOfManyShortLaunchesCostsAMicrosecondOrTwo) {
  const report::Report report = recorded("launch_bound_rate");
  const Reading reading = report.runs.at(0).analysis.readings[0];
  EXPECT_NEAR(1.0 * ns(reading.ledger[Term::tracer]) / reading.own.kernels, 1500, 500);
  EXPECT_THAT(all_findings(report), testing::Contains("recording-cost"));
}

// The runtime's own frames change after its first 64 launches.
TEST(RecordedOnGpu, ALoopsLaunchesAreAllOneSeriesOfSteps) {
  EXPECT_EQ(recorded("launch_bound_rate").profile.value().processes.at(0).each_step.size(), 199);
}

TEST(RecordedOnGpu, AColdRunThatIsFasterProvesNothing) {
  report::Report report = report::make_report(
      store::load_capture(TRUELAP_SOURCE "/resources/examples/missing_sync_verified.truelap"));
  EXPECT_THAT(wording::proof_in_words(report),
              testing::HasSubstr(R"(prints "2.26812 ms", not "0.01090 ms")"));
  runs::ExperimentResult& result = report.experiments.at(0);
  result.experiment = Experiment::cold;
  std::swap(result.outcomes.at(0).before, result.outcomes.at(0).after);
  EXPECT_EQ(wording::proof_in_words(report), "No experiment clearly changed a reading.");
}

}  // namespace
}  // namespace truelap
