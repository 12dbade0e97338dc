#include "tests/unit/import/importing.h"

namespace truelap::importers {
namespace {

class Samples : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Folders, Samples, testing::Values(".", "../new-formats"));

TEST_P(Samples, MatchTheirKernelCountsAndTotals) {
  const std::filesystem::path samples = std::filesystem::path(TRUELAP_SAMPLES) / GetParam();
  std::ifstream expected(samples / "expected.tsv");
  if (!expected) GTEST_SKIP() << "no samples in " << samples;
  std::string file;
  std::string count;
  std::string total;
  std::getline(expected, file);
  int files = 0;
  for (; expected >> file >> count >> total; ++files) {
    const auto trace = open_file(samples / file).runs.at(0);
    EXPECT_EQ(kernel_totals(*trace), count.append(" ").append(total)) << file;
    EXPECT_TRUE(trace->info.complete) << file;
    const auto& calls = trace->operations.plain().column<&Operation::call>();
    if (!trace->calls.empty()) {
      EXPECT_EQ(std::count(calls.begin(), calls.end(), no_id), 0) << file;
    }
  }
  EXPECT_GT(files, 0);
}

}  // namespace
}  // namespace truelap::importers
