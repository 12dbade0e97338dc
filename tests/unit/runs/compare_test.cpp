#include "core/runs/compare.h"

#include <gmock/gmock.h>

#include "tests/unit/runs/synthetic_runs.h"

namespace truelap::runs {
namespace {

TEST(Compare, AProgramSeldomDiffersFromItselfEvenWhenNoisy) {
  int changed = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const auto rows =
        compare(SyntheticRuns(seed, 0.05).add({}, 5), SyntheticRuns(seed + 100, 0.05).add({}, 5)).subjects;
    changed += rows.at(0).cause || rows.at(1).cause;
  }
  EXPECT_LE(changed, 3);
}

TEST(Compare, CatchesThreePercentInBothDirections) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SyntheticRuns a(seed, 0.004);
    SyntheticRuns b(seed + 100, 0.004);
    a.add({}, 5);
    b.add({.kernel = 9270us}, 5);
    const ComparedSubject row = compare(a, b).subjects.at(0);
    ASSERT_EQ(row.change, Change::slower);
    EXPECT_EQ(row.cause->terms.at(0).term, Term::kernels);
    EXPECT_EQ(compare(b, a).subjects.at(0).change, Change::faster);
  }
}

TEST(Compare, SaysSameOnlyWhenTheIntervalIsNarrow) {
  EXPECT_EQ(compare(SyntheticRuns(1).add({}, 5), SyntheticRuns(2).add({}, 5)).subjects.at(0).change,
            Change::same);
  EXPECT_EQ(compare(SyntheticRuns(1, 0.1).add({}, 5), SyntheticRuns(2, 0.1).add({}, 5)).subjects.at(0).change,
            Change::ambiguous);
}

TEST(Compare, OneRunASideProvesOnlyALargeChange) {
  const auto against = [](Duration kernel) {
    return compare(SyntheticRuns().add({}), SyntheticRuns().add({.kernel = kernel})).subjects.at(0).change;
  };
  EXPECT_EQ(against(9ms), Change::ambiguous);
  EXPECT_EQ(against(10ms), Change::ambiguous);
  EXPECT_EQ(against(18ms), Change::slower);
}

TEST(Compare, MatchesAStopwatchWhoseLinesMovedAndListsNewOnes) {
  const auto rows =
      compare(SyntheticRuns().add({}, 3), SyntheticRuns().add({.first_line = 52, .stops_early = true}, 3))
          .subjects;
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].subject.name, "bench.cu:52-56");
  EXPECT_EQ(rows[0].change, Change::same);
  EXPECT_EQ(rows[1].change, Change::only_in_b);
}

TEST(Compare, AStopwatchAddedAboveDoesNotTakeAnothersPlace) {
  const RunSubject old{.id = "event:a.cu:main:1", .name = "a.cu:10-12", .work = "gemm"};
  const RunSubject added{.id = "event:a.cu:main:1", .name = "a.cu:10-12", .work = "fill"};
  const RunSubject moved{.id = "event:a.cu:main:2", .name = "a.cu:20-22", .work = "gemm"};
  EXPECT_THAT(match_subjects({old}, {added, moved}), testing::ElementsAre(no_id, 0));
}

TEST(Compare, ListsDifferencesInConditions) {
  const auto conditions = compare(SyntheticRuns().add({.sm_mhz = 1980, .info = {.driver_version = "570"}}),
                                  SyntheticRuns().add({.sm_mhz = 1410, .info = {.driver_version = "580"}}))
                              .conditions;
  ASSERT_EQ(conditions.size(), 2);
  EXPECT_EQ(conditions[0].what, "driver");
  EXPECT_EQ(conditions[1].b, "1410 MHz");
}

}  // namespace
}  // namespace truelap::runs
