#include "core/runs/repeats.h"

#include <gmock/gmock.h>

#include "core/runs/sweep.h"
#include "tests/unit/runs/synthetic_runs.h"

namespace truelap::runs {
namespace {

using testing::HasSubstr;

Cause cause_of_modes(const RunRecipe& fast, const RunRecipe& slow) {
  const Repeated stopwatch = analyse_repeats(SyntheticRuns().alternate(fast, slow)).at(0).subjects.at(0);
  EXPECT_EQ(stopwatch.finding.value().id, "multimodal");
  EXPECT_THAT(stopwatch.modes.at(1).runs, testing::ElementsAre(1, 3, 5));
  return stopwatch.modes.at(1).cause.value();
}

TEST(Repeats, SeparatesSpreadBetweenRunsFromSpreadWithin) {
  const auto subjects = analyse_repeats(SyntheticRuns(1, 0.01).add({}, 30)).at(0).subjects;
  ASSERT_EQ(subjects.size(), 2);
  for (const Repeated& repeated : subjects) {
    EXPECT_EQ(repeated.subject.values.size(), 30);
    EXPECT_NEAR(ns(repeated.between), 90'000, 30'000);
    EXPECT_LT(repeated.within, 2us);
    EXPECT_FALSE(repeated.finding);
  }
}

TEST(Repeats, NamesHostWork) {
  const Cause cause = cause_of_modes({}, {.host_work = 3ms});
  EXPECT_EQ(cause.id, "gpu-idle");
  EXPECT_EQ(cause.locus, Locus::around);
  EXPECT_NEAR(ns(cause.terms.at(0).by), 3e6, 5e4);
}

TEST(Repeats, NamesASecondProcess) {
  const Cause cause = cause_of_modes({.other_processes = 0}, {.kernel = 12ms, .other_processes = 1});
  EXPECT_EQ(cause.id, "shared-gpu");
  EXPECT_EQ(cause.locus, Locus::kernel);
}

TEST(Repeats, NamesTheClockOnlyIfItIsLargeEnough) {
  EXPECT_EQ(cause_of_modes({.sm_mhz = 1980}, {.kernel = 12ms, .sm_mhz = 1485}).id, "sm-clock");
  const Cause cause = cause_of_modes({.sm_mhz = 1980}, {.kernel = 12ms, .sm_mhz = 1965});
  EXPECT_EQ(cause.id, "");
  EXPECT_EQ(cause.reason, Cause::Reason::unexplained);
}

TEST(Repeats, AProcessThatIsAlwaysThereOrUnknownExplainsNothing) {
  EXPECT_EQ(cause_of_modes({.other_processes = 1}, {.kernel = 12ms, .other_processes = 1}).id, "");
  EXPECT_EQ(cause_of_modes({}, {.kernel = 12ms, .other_processes = 1}).id, "");
}

TEST(Repeats, MeasuresHowFarTracingMovedAReading) {
  SyntheticRuns runs(1, 1e-5);
  runs.alternate({.kernel = 9010us}, {.info = {.kind = RunKind::readings_only}});
  const Repeated stopwatch = analyse_repeats(runs).at(0).subjects.at(0);
  ASSERT_TRUE(stopwatch.tracing);
  EXPECT_EQ(stopwatch.subject.values.size(), 3);
  EXPECT_NEAR(ns(stopwatch.tracing->shift), 10'000, 300);
  EXPECT_TRUE(stopwatch.tracing->interval_ns->excludes_zero());
}

TEST(Repeats, LeavesOutCountersRunsAndCrashedRuns) {
  SyntheticRuns runs;
  runs.add({}, 2).add({.kernel = 90ms, .info = {.kind = RunKind::counters}});
  runs.add({.kernel = 1ms, .info = {.signal = 11}});
  const Repeats repeats = analyse_repeats(runs).at(0);
  EXPECT_NEAR(ns(repeats.subjects.at(0).typical), 9e6, 5e4);
  EXPECT_THAT(repeats.group.unfinished, testing::ElementsAre(3));
}

RunInfo at_point(const std::string& value) {
  return {.synthetic = true, .sweep = SweepPoint{"N", value}};
}

TEST(Sweep, TheReadingGrowsWhileThePrintedFigureIsFlat) {
  SyntheticRuns runs(1, 1e-4);
  for (const int n : {200, 10, 100})
    runs.add({.kernel = 523us, .launches = n, .info = at_point(std::to_string(n))}, 2);
  const Sweep sweep = analyse_sweep(runs).value();
  ASSERT_EQ(sweep.series.size(), 3);
  EXPECT_EQ(sweep.series[0].trend, Trend::linear);
  EXPECT_NEAR(sweep.series[0].fit_ns->slope.value, ns(523us + SyntheticProgram::queue_gap), 300);
  EXPECT_NEAR(sweep.series[1].fit_ns->slope.value, ns(3 * 523us), 900);
  EXPECT_EQ(sweep.series[2].trend, Trend::flat);
  EXPECT_THAT(sweep.series[2].summary, HasSubstr("from 10 to 200: a time per iteration"));
}

TEST(Sweep, FitsNoLineToACurveOrToWords) {
  SyntheticRuns curve;
  for (const int n : {1, 2, 4, 8}) curve.add({.kernel = n * n * 1ms, .info = at_point(std::to_string(n))});
  const SweepSeries series = analyse_sweep(curve).value().series.at(0);
  EXPECT_FALSE(series.fit_ns);
  EXPECT_THAT(series.summary, HasSubstr("N^2.0"));

  SyntheticRuns words;
  words.add({.info = at_point("fp16")}).add({.info = at_point("32")});
  EXPECT_EQ(analyse_sweep(words).value().series.at(0).trend, Trend::unfitted);
}

}  // namespace
}  // namespace truelap::runs
