#include "core/gate/check.h"

#include <gmock/gmock.h>

#include "core/model/error.h"
#include "tests/unit/runs/synthetic_runs.h"

namespace truelap::runs {
namespace {

gate::CheckOutcome outcome_of(const RunRecipe& recipe, const std::string& rules = {},
                              Verdict fail_on = Verdict::wrong) {
  return gate::check(SyntheticRuns().add(recipe), {}, {fail_on, gate::parse_suppressions(rules, "rules")})
      .outcome;
}

gate::CheckOutcome against_baseline(const RunRecipe& recipe, int runs, const std::string& rules = {}) {
  SyntheticRuns now(2);
  now.add(recipe, runs);
  return gate::check(now, compare(SyntheticRuns().add({}, runs), now),
                     {.suppressions = gate::parse_suppressions(rules, "rules")})
      .outcome;
}

TEST(Check, FailsOnWrongAndOnMixedIfAsked) {
  EXPECT_EQ(outcome_of({}), gate::CheckOutcome::passed);
  EXPECT_EQ(outcome_of({.stops_early = true}), gate::CheckOutcome::failed);
  EXPECT_EQ(outcome_of({.host_work = 3ms}), gate::CheckOutcome::passed);
  EXPECT_EQ(outcome_of({.host_work = 3ms}, "", Verdict::mixed), gate::CheckOutcome::failed);
}

TEST(Check, AnEmptyOrDamagedCaptureNeverPasses) {
  EXPECT_EQ(gate::check({}, {}).outcome, gate::CheckOutcome::cannot_tell);
  const Analysis empty = analysis::analyse(SyntheticProgram().finish());
  EXPECT_EQ(gate::check({&empty}, compare({&empty}, {&empty})).outcome, gate::CheckOutcome::cannot_tell);
  EXPECT_EQ(outcome_of({.info = {.complete = false}}, "* *"), gate::CheckOutcome::cannot_tell);
  EXPECT_EQ(outcome_of({.info = {.exit_code = 1}}, "* *"), gate::CheckOutcome::cannot_tell);
  EXPECT_EQ(outcome_of({.info = {.kind = RunKind::readings_only}}), gate::CheckOutcome::cannot_tell);

  SyntheticRuns now;
  now.add({});
  EXPECT_EQ(gate::check(now, compare(SyntheticRuns().add({.info = {.complete = false}}), now)).outcome,
            gate::CheckOutcome::cannot_tell);
}

TEST(Check, FailsOnARegressionAndDoubtsAnUnprovedOne) {
  EXPECT_EQ(against_baseline({}, 5), gate::CheckOutcome::passed);
  EXPECT_EQ(against_baseline({.kernel = 8ms}, 5), gate::CheckOutcome::passed);
  EXPECT_EQ(against_baseline({.kernel = 9270us}, 5), gate::CheckOutcome::failed);
  EXPECT_EQ(against_baseline({.kernel = 9270us}, 1), gate::CheckOutcome::cannot_tell);
  EXPECT_EQ(against_baseline({.kernel = 9270us}, 5, "regression kernel"), gate::CheckOutcome::failed);
  EXPECT_EQ(against_baseline({.kernel = 9270us}, 5, "regression kernel\nregression bench.cu:*"),
            gate::CheckOutcome::passed);
}

TEST(Check, SuppressesByVerdictOrFindingAndNothingElse) {
  EXPECT_EQ(outcome_of({.stops_early = true}, "wrong bench.cu:70-72"), gate::CheckOutcome::passed);
  EXPECT_EQ(outcome_of({.stops_early = true}, "stopped-early host:bench.cu:*"), gate::CheckOutcome::passed);
  EXPECT_EQ(outcome_of({.stops_early = true}, "cpu-clock *\nmixed *\nwrong other.cu:*"),
            gate::CheckOutcome::failed);
}

TEST(Suppressions, ReadTheSameHoweverTheFileWasSaved) {
  for (const char* text :
       {"# why\nwrong f(int[2])::{lambda#1}\n", "\xEF\xBB\xBF\r\nWRONG\tf(int[2])::{lambda#1} \r\n\r\n",
        "#\r  Wrong   f(int[2])::{lambda#1}  # known"}) {
    const auto rules = gate::parse_suppressions(text, "rules");
    ASSERT_EQ(rules.size(), 1) << text;
    EXPECT_EQ(rules[0].line, 2);
    EXPECT_TRUE(rules[0].covers("wrong", "f(int[2])::{lambda#1}"));
  }
  EXPECT_THROW(gate::parse_suppressions("bench.cu:41-45", "rules"), Error);
  EXPECT_THROW(gate::parse_suppressions("bench.cu:41-45 wrong", "rules"), Error);
  EXPECT_THROW(gate::read_suppressions("no such file"), Error);
  EXPECT_THROW(gate::read_suppressions("."), Error);
}

}  // namespace
}  // namespace truelap::runs
