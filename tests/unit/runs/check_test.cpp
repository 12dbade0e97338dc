#include "core/gate/check.h"

#include <gmock/gmock.h>

#include <fmt/format.h>
#include "core/model/error.h"
#include "tests/unit/runs/synthetic_runs.h"

namespace truelap::runs {
namespace {

gate::CheckOutcome outcome_of(const RunRecipe& recipe, const std::string& rules = {},
                              Verdict fail_on = Verdict::wrong) {
  return gate::check(SyntheticRuns().add(recipe), {}, {fail_on, {}, gate::parse_suppressions(rules, "rules")})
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

/// Five runs in which one site times eight sizes, of which the largest takes `largest`.
std::deque<Analysis> sizes(Duration largest, std::string_view kernel = "gemm", bool prints = true) {
  std::deque<Analysis> all;
  for (int run = 0; run < 5; ++run) {
    SyntheticProgram program;
    for (int size = 1; size <= 8; ++size) {
      Duration taken{};
      for (int round = 0; round < 5; ++round) {
        const Duration start = program.read_clock(10);
        program.launch((size == 8 ? largest : 10us * (1 << size)) + run * 50ns + round * round * 30ns,
                       SyntheticProgram::legacy, kernel);
        program.sync();
        taken += program.subtract(program.read_clock(13), start);
      }
      if (prints) program.print(fmt::format("n={}: {:.6f} ms\n", size, ns(taken) / 5e6));
    }
    all.push_back(analysis::analyse(std::move(program).finish()));
  }
  return all;
}

Runs runs_in(const std::deque<Analysis>& analyses) {
  Runs runs;
  for (const Analysis& one : analyses) runs.push_back(&one);
  return runs;
}

TEST(Check, NamesTheOneSizeThatIsSlower) {
  const auto before = sizes(3ms), after = sizes(5ms);
  EXPECT_EQ(gate::check(runs_in(before), compare(runs_in(before), runs_in(before))).outcome,
            gate::CheckOutcome::passed);
  const gate::CheckResult result = gate::check(runs_in(after), compare(runs_in(before), runs_in(after)));
  EXPECT_EQ(result.outcome, gate::CheckOutcome::failed);
  ASSERT_EQ(result.problems.size(), 1);
  EXPECT_THAT(result.problems[0].title, testing::HasSubstr("n=8"));
}

TEST(Check, FollowsARenamedKernel) {
  const auto before = sizes(3ms, "gemm", false), after = sizes(5ms, "gemm_v2", false);
  std::vector<Change> changes;
  for (const ComparedSubject& row : compare(runs_in(before), runs_in(after)).subjects)
    changes.push_back(row.change);
  EXPECT_THAT(changes, testing::SizeIs(10))
      << "the stopwatch, its eight groups and the kernel, each on both sides";
  EXPECT_EQ(std::ranges::count(changes, Change::slower), 1);
}

TEST(Check, ASuppressionDoesNotMoveToATimerThatWasNewlyFound) {
  SyntheticProgram program;
  program.call(ApiKind::allocate, 1us);
  for (int round = 0; round < 3; ++round) {
    // Only its subtraction shows this first timer: it stops on another thread.
    const Duration hidden = program.read_clock(5);
    program.launch(2ms);
    const ThreadId other = program.new_thread();
    program.switch_to(other);
    program.subtract(program.read_clock(7), hidden);
    program.switch_to(0);
    program.sync();
    const Duration start = program.read_clock(70);
    program.launch(2ms);
    program.sync();
    program.subtract(program.read_clock(72), start);
  }
  const Analysis analysis = analysis::analyse(std::move(program).finish());
  ASSERT_EQ(analysis.stopwatches.at(0).id, "host:bench.cu:main:1");
  ASSERT_EQ(analysis.stopwatches.at(0).verdict, Verdict::wrong);
  const auto with = [&analysis](const std::string& rules) {
    return gate::check({&analysis}, {}, {.suppressions = gate::parse_suppressions(rules, "rules")});
  };
  EXPECT_EQ(with("wrong host:bench.cu:main:1").outcome, gate::CheckOutcome::failed);
  EXPECT_THAT(with("wrong host:bench.cu:main:1").notes,
              testing::Contains(testing::HasSubstr("is now bench.cu:5-7,")));
  EXPECT_EQ(with("wrong bench.cu:5-7").outcome, gate::CheckOutcome::passed);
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
