// Captures of the first release give what they gave then, also after they have been saved again.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "core/report/report.h"
#include "core/store/capture_file.h"
#include "core/store/database.h"
#include "tests/support/scratch_folder.h"

namespace truelap {
namespace {

std::string format_1_file(const std::string& name) {
  return TRUELAP_SOURCE "/tests/golden/format_1/" + name;
}

std::vector<std::string> figures_of(Capture capture, std::size_t first_run, std::size_t runs) {
  capture.runs = {capture.runs.begin() + first_run, capture.runs.begin() + first_run + runs};
  std::vector<std::string> lines;
  std::size_t number = 0;
  for (const report::RunReport& run : report::make_report(capture).runs) {
    ++number;
    for (const KernelRow& kernel : run.kernels)
      lines.push_back(fmt::format("{} {} {}", number, kernel.launches,
                                  kernel.sum ? std::to_string(ns(*kernel.sum)) : ""));
    for (ReadingId id = 0; id < run.analysis.readings.size(); ++id) {
      const Reading reading = run.analysis.readings[id];
      lines.push_back(fmt::format("{} {} {} {} {}", number, ns(reading.window.start), ns(reading.value),
                                  ns(reading.own.kernel_sum), ns(reading.missed)));
      for (const TermInfo& term : all_terms)
        lines.back() += fmt::format(" {}", ns(reading.ledger[term.term]));
    }
  }
  std::ranges::sort(lines);
  return lines;
}

class Format1 : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    ASSERT_EQ(store::Database::open_untrusted(path).integer("PRAGMA user_version"), 1);
    std::ifstream file(format_1_file(GetParam() + ".txt"));
    for (std::string line; std::getline(file, line);) released.push_back(line);
    std::ranges::sort(released);
    ASSERT_FALSE(released.empty());
  }

  std::string path = format_1_file(GetParam() + ".truelap");
  Capture original = store::load_capture(path);
  std::vector<std::string> released;
  ScratchFolder folder;
};

TEST_P(Format1, GivesTheSameReadingsAndLedgers) {
  EXPECT_EQ(figures_of(original, 0, original.runs.size()), released);
}

TEST_P(Format1, IsWholeAfterImport) {
  const std::string joined = folder / "joined.truelap";
  ASSERT_EQ(std::system(fmt::format("bin/truelap import {} -o '{}'", path, joined).c_str()), 0);
  EXPECT_EQ(store::Database::open_untrusted(joined).integer("PRAGMA user_version"), 2);
  const Capture again = store::load_capture(joined);
  ASSERT_EQ(again.runs.size(), original.runs.size());
  for (std::size_t run = 0; run < again.runs.size(); ++run)
    EXPECT_TRUE(*again.runs[run] == *original.runs[run]);
  EXPECT_EQ(figures_of(again, 0, again.runs.size()), released);
}

TEST_P(Format1, IsWholeAfterAppend) {
  if (!std::filesystem::exists("lib/truelap/libtruelap_inject.so"))
    GTEST_SKIP() << "The recorder is not built";
  const std::string longer = folder / "longer.truelap";
  std::filesystem::copy_file(path, longer);
  ASSERT_EQ(std::system(fmt::format("bin/truelap record --append -o '{}' -- true", longer).c_str()), 0);
  const Capture again = store::load_capture(longer);
  ASSERT_EQ(again.runs.size(), original.runs.size() + 1);
  EXPECT_EQ(figures_of(again, 0, original.runs.size()), released);
}

INSTANTIATE_TEST_SUITE_P(Released, Format1,
                         testing::Values("missing_sync", "training", "per_iteration_sweep", "wrong_stream",
                                         "cycles_counters"));

}  // namespace
}  // namespace truelap
