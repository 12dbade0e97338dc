#include "core/analysis/work/conditions.h"

#include <gmock/gmock.h>

#include "core/analysis/analysis.h"
#include "tests/support/synthetic_program.h"

namespace truelap::runs {
namespace {

struct Lap {
  Duration kernel;
  Condition state;
};

/// The findings on one stopwatch with a reading for each lap, on a card whose top clock is 1980 MHz.
std::string findings_under(const std::vector<Lap>& laps) {
  SyntheticProgram program;
  program.draft().devices.at(0).nominal_clock_hz = 1'980'000'000;
  const EventId start = program.new_event();
  const EventId stop = program.new_event();
  for (Lap lap : laps) {
    lap.state.time = program.now();
    program.draft().conditions.push_back(lap.state);
    program.record(start, 10);
    program.launch(lap.kernel);
    program.record(stop, 12);
    program.sync();
    program.elapsed(start, stop);
  }
  program.draft().conditions.push_back({.time = program.now()});
  const Analysis analysis = analysis::analyse(std::move(program).finish());
  std::string text;
  for (const Finding& finding : analysis.stopwatches.at(0).findings) {
    text += finding.id;
    for (const findings::Fact& fact : finding.facts) text.append(" ").append(fact.name);
  }
  return text;
}

TEST(Conditions, AreWeightedByTimeAndUnavailableOutsideTheSamples) {
  Trace trace;
  trace.devices.resize(1);
  trace.conditions.push_back({.time = Time(10ms), .sm_mhz = 1000, .throttle_reasons = 1});
  trace.conditions.push_back({.time = Time(20ms), .sm_mhz = 2000, .throttle_reasons = 4});
  trace.conditions.push_back({.time = Time(50ms)});
  const work::ConditionIndex index(trace);
  const work::GpuState state = index.during(0, {Time(0ms), Time(90ms)});
  EXPECT_EQ(state.sm_mhz, 1750);
  EXPECT_EQ(state.throttle_reasons, 4);
  EXPECT_FALSE(state.shared);
  EXPECT_EQ(index.during(0, {Time(12ms), Time(13ms)}).throttle_reasons, 0);
  EXPECT_EQ(describe(index.during(0, {Time(60ms), Time(70ms)})), "unavailable");
}

TEST(Conditions, DurationsThatFollowTheClockAreAFinding) {
  const Lap slow{12ms, {.sm_mhz = 1485}};
  const Lap fast{9ms, {.sm_mhz = 1980}};
  EXPECT_THAT(findings_under({slow, slow, fast, fast}), "sm-clock slow mhz fast top_mhz");
  EXPECT_EQ(findings_under({{9ms, slow.state}, {9ms, slow.state}, fast, fast}), "");
  EXPECT_EQ(findings_under({slow, slow}), "");
}

TEST(Conditions, ThrottlingIsAFindingOnlyIfItLowersTheClock) {
  EXPECT_THAT(findings_under({{9ms, {.sm_mhz = 1500, .throttle_reasons = 4}}}),
              "sm-clock mhz top_mhz lost throttle_reasons");
  EXPECT_EQ(findings_under({{9ms, {.sm_mhz = 1965, .throttle_reasons = 4}}}), "");
}

TEST(Conditions, AnotherProcessIsAFinding) {
  EXPECT_THAT(findings_under({{9ms, {.other_processes = 1}}}), testing::StartsWith("shared-gpu"));
  EXPECT_EQ(findings_under({{9ms, {.other_processes = 0}}}), "");
}

}  // namespace
}  // namespace truelap::runs
