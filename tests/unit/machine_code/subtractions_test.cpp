#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "tests/unit/machine_code/recorded_run.h"

namespace truelap::machine_code {
namespace {

std::string neighbours(int count) {
  std::string text = "0-1";
  for (int pair = 1; pair < count; ++pair)
    text += " " + std::to_string(2 * pair) + "-" + std::to_string(2 * pair + 1);
  return text;
}

class Compiled : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!programs_are_followed) GTEST_SKIP() << "Only x86-64 and AArch64 code is followed";
  }

  static void expect_pairs(const std::map<std::string, std::string>& scenarios) {
    for (const auto& [scenario, pairs] : scenarios) {
      const Process process = recorded_run(GetParam(), scenario);
      EXPECT_FALSE(process.reads.empty()) << scenario;
      EXPECT_EQ(pairs_of(process), pairs) << scenario;
    }
  }
};

TEST_P(Compiled, FollowsArithmetic) {
  expect_pairs({
      {"chrono_casts", "0-1 2-3"},
      {"fields", "0-1 2-3"},
      {"borrowing", "0-1"},
      {"difference_helper", "0-2 1-2"},
      {"other_functions", "2-3 1-4 0-5"},
      {"conversions", "3-4 2-5 1-6 0-7"},
      {"negated_start", "0-1"},
      {"running_total", "0-1 2-3 4-5"},
      {"integer_total", "0-1 2-3 4-5"},
      {"own_origin", "1-2 3-4"},
      {"splits", "0-1 0-2 1-2"},
      {"best_of", "0-1 2-3 4-5"},
  });
}

TEST_P(Compiled, FollowsObjects) {
  expect_pairs({
      {"nested_objects", "1-2 3-4 0-5"},
      {"interleaved_on_heap", "0-2 1-3"},
      {"laps", "0-1 1-2 2-3"},
      {"scopes", "1-2 3-4 0-5"},
      {"virtual_calls", "1-2 3-4 0-5"},
      {"numbered_sections", "0-2 1-4 3-5"},
      {"other_thread", "0-1 2-3"},
      {"stopped_by_other_thread", "0-1 2-3"},
      {"array_of_marks", "0-1 1-2 2-3 3-4"},
      {"vector_of_marks", "0-1 1-2 2-3"},
      {"two_arrays", neighbours(40)},
      {"table_of_times", neighbours(200)},
      {"lambdas", "1-2 3-4 0-5"},
  });
}

TEST_P(Compiled, FollowsTheRecordedOrder) {
  expect_pairs({
      {"initialisers", "2-3"},
      {"path_not_taken", "0-1"},
      {"last_stop_only", "0-3"},
      {"since_start", "0-1 0-2 0-3"},
      {"chained", "0-1 1-2 2-3"},
      {"recursion", "2-3 1-4 0-5"},
      {"cases", "0-1 2-3"},
      {"signal_handler", "0-2"},
      {"long_loop", neighbours(300)},
  });
}

TEST_P(Compiled, PairsNothingThatIsInDoubtOrNoStopwatch) {
  expect_pairs({
      {"either_start", ""},
      {"either_start_after_stop", ""},
      {"restarted_by_other_thread", ""},
      {"different_clocks", ""},
      {"timeouts", ""},
  });
}

TEST_P(Compiled, NamesSeeds) {
  const Process process = recorded_run(GetParam(), "seeds");
  EXPECT_EQ(pairs_of(process), "1-3");
  EXPECT_THAT(find_subtractions(process).seeds, testing::ElementsAre(0, 2, 4));
}

TEST_P(Compiled, PlacesASubtractionUnderItsCallers) {
  const Process process = recorded_run(GetParam(), "nested_objects");
  const Subtractions result = find_subtractions(process);
  ASSERT_EQ(result.found.size(), 3);
  const Stack &inner = result.places[result.found[0].place], &outer = result.places[result.found[2].place];
  EXPECT_EQ(inner.front(), outer.front());
  EXPECT_NE(inner, outer);
  EXPECT_THAT(process.readers[0].stack, testing::Contains(inner.back()));
}

TEST_P(Compiled, KeepsUpWithAMillionReads) {
  Process process = recorded_run(GetParam(), "long_loop");
  const std::vector<Read> round(process.reads.end() - 2, process.reads.end());
  while (process.reads.size() < 1'000'000)
    process.reads.insert(process.reads.end(), round.begin(), round.end());
  const std::vector<Subtraction> found = find_subtractions(process).found;
  EXPECT_EQ(found.size(), 500'000);
  EXPECT_TRUE(std::ranges::all_of(
      found, [](const Subtraction& pair) { return pair.start % 2 == 0 && pair.stop == pair.start + 1; }));
}

INSTANTIATE_TEST_SUITE_P(Builds, Compiled, testing::Values(TIMERS_VARIANTS),
                         [](const auto& build) { return build.param; });

}  // namespace
}  // namespace truelap::machine_code
