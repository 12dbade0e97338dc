#include <iostream>

#include "core/model/text.h"
#include "core/store/capture_file.h"
#include "tests/capture/harness/harness.h"
#include "tests/gpu/accuracy/score.h"

namespace truelap {
namespace {

void expect_accurate_ledgers(const Capture& capture) {
  const Score score = score_planted(capture);
  std::cout << capture.runs.size() << " programs\nplanted delays in their terms: " << score.in_term
            << "\nright verdicts on stopwatches: " << score.right_stopwatches
            << "\nright verdicts on readings: " << score.right_readings
            << "\nfalsely called wrong: " << score.accused
            << "\nmedian unexplained: " << score.median_unexplained_percent
            << "%\nprinted readings matched: " << score.printed << "\nfalse matches: " << score.false_matches
            << '\n';
  EXPECT_GE(score.in_term.percent(), 95);
  EXPECT_GE(score.right_stopwatches.percent(), 99);
  EXPECT_EQ(score.accused.part, 0U);
  EXPECT_LT(score.median_unexplained_percent, 1);
  EXPECT_GE(score.printed.percent(), 95);
  EXPECT_LT(score.false_matches.percent(), 0.5);
}

void expect_accurate_windows(const Capture& capture) {
  const WindowScore score = score_windows(capture);
  std::cout << "median error, busy GPU: " << format_duration(score.busy_median)
            << "\nmedian error, idle GPU: " << format_duration(score.idle_median)
            << "\nwithin bounds, idle GPU: " << score.idle_within_bounds
            << "\nmedian width of those bounds: " << format_duration(score.idle_bounds_median) << '\n';
  EXPECT_LE(score.busy_median, 3us);
  EXPECT_GE(score.idle_within_bounds.percent(), 95);
}

TEST_F(OnGpu, PlantedDelaysLandInTheirTerms) {
  const Outcome outcome = record("--sweep SEED=$(seq -s, 1001 1200) -- $BUILD/tests/bin/planted {SEED}");
  ASSERT_EQ(outcome.capture.runs.size(), 200U) << outcome.err;
  expect_accurate_ledgers(outcome.capture);
}

TEST_F(OnGpu, InferredEventWindowsAgreeWithStampedOnes) {
  const Outcome outcome =
      record("--event-timestamps --sweep SEED=$(seq -s, 1001 1050) -- $BUILD/tests/bin/planted {SEED}");
  ASSERT_EQ(outcome.capture.runs.size(), 50U) << outcome.err;
  expect_accurate_windows(outcome.capture);
}

// The same on recordings of other seeds, so that a machine with no GPU also checks the analysis.

TEST(Recorded, PlantedDelaysLandInTheirTerms) {
  expect_accurate_ledgers(store::load_capture(TRUELAP_SOURCE "/tests/gpu/accuracy/planted.truelap"));
}

TEST(Recorded, InferredEventWindowsAgreeWithStampedOnes) {
  expect_accurate_windows(
      store::load_capture(TRUELAP_SOURCE "/tests/gpu/accuracy/planted_with_stamps.truelap"));
}

}  // namespace
}  // namespace truelap
