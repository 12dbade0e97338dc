// Published figures, and benchmarks whose timer is right and whose number is not.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "core/analysis/findings/catalogue.h"
#include "core/gate/check.h"
#include "core/model/text.h"
#include "core/wording/headline.h"
#include "tests/cases/captures.h"

namespace truelap {
namespace {

std::vector<std::string> spoilers_in(const Analysis& analysis) {
  std::vector<std::string> found;
  for (const Stopwatch& stopwatch : analysis.stopwatches) {
    for (const Finding& finding : stopwatch.findings) {
      const findings::FactValue* reason = finding.fact("reason");
      if (stopwatch.owner == Owner::user && findings::entry_named(finding.id)->docs.starts_with("figures.md"))
        found.push_back(std::string(finding.id) + (reason ? " " + std::get<std::string>(*reason) : ""));
    }
  }
  return found;
}

std::vector<std::string> capture_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(TRUELAP_SOURCE "/tests/cases/captures")) {
    if (file.path().extension() == ".truelap") names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

TEST(Figures, OnlyTheBenchmarksThatMisleadAreToldSo) {
  std::map<std::string, std::vector<std::string>> found;
  for (const std::string& name : capture_names()) {
    if (std::vector<std::string> some = spoilers_in(analysis_of(name)); !some.empty()) found[name] = some;
  }
  EXPECT_EQ(found, (decltype(found){{"bandwidth", {"above-peak cache-or-count"}},
                                    {"blocking", {"slow-path blocking"}},
                                    {"coldgraph", {"slow-path graph-upload"}},
                                    {"gradient", {"recompiles"}},
                                    {"spill", {"slow-path pageable"}}}));
}

TEST(Figures, OnAWrongReadingAreCorrectedAndLeadTheReport) {
  EXPECT_NEAR(analysis_of("tokens").figures.at(0).corrected.value_or(0), 133'000, 1000);
  EXPECT_NEAR(analysis_of("leaderboard").figures.at(0).corrected.value_or(0), 1.34, 0.01);
  EXPECT_THAT(wording::headline_of(report::make_report({{trace_of("tokens")}})),
              testing::StartsWith("Printed \"2852782.4 tokens/s\" rests on a wrong reading"));
}

TEST(Figures, AreTracedInColumnsAndAlone) {
  for (const auto& [name, count] : {std::pair("bandwidth", 5U),
                                    {"tuner", 6},
                                    {"spill", 6},
                                    {"sizes", 8},
                                    {"tiles", 1},
                                    {"rates_without_lines", 2},
                                    {"launch_bound_rate", 1},
                                    {"control_events", 1}})
    EXPECT_EQ(analysis_of(name).figures.size(), count) << name;
}

TEST(Figures, ARunningAverageIsGivenWithoutItsFirstStep) {
  const Analysis chained = analysis_of("chained");
  ASSERT_EQ(chained.printed.size(), 4);
  EXPECT_EQ(chained.printed[1].end, 20);
  EXPECT_NEAR(chained.figures.back().corrected.value_or(0), 0.015, 0.001);
}

TEST(Figures, CheckFailsOnTheFindingsThatItIsGiven) {
  const auto outcome = [](const char* name, const gate::CheckOptions& options) {
    const Analysis analysis = analysis_of(name);
    return gate::check({&analysis}, {}, options).outcome;
  };
  EXPECT_EQ(outcome("bandwidth", {}), gate::CheckOutcome::passed);
  EXPECT_EQ(outcome("bandwidth", {.failing_findings = {"above-peak"}}), gate::CheckOutcome::failed);
  EXPECT_EQ(outcome("bandwidth", {{}, {"above-peak"}, gate::parse_suppressions("above-peak *", "")}),
            gate::CheckOutcome::passed);
  EXPECT_EQ(outcome("tokens", {{}, {"above-peak"}}), gate::CheckOutcome::passed);
}

/// Lines such as benchmarks print, with values that no program here has.
std::string unrelated_output(unsigned seed) {
  std::mt19937 random(seed);
  const auto value = [&random](double decades) {
    const double drawn = std::pow(10, decades * static_cast<double>(random() % 100'000) / 100'000);
    return format_figure(drawn, 3 + static_cast<int>(random() % 4));
  };
  std::string text =
      fmt::format("n=1048576: {} GB/s\nkernel {} GFLOP/s\n{} tokens/s\nspeed-up {}x\n{}% faster\n",
                  value(3.5), value(4), value(6), value(1.5), value(2));
  for (unsigned row = 0, rows = 2 + random() % 7; row < rows; ++row)
    text += fmt::format("size {}: {} samples/s\n", 256 << row, value(4));
  return text;
}

TEST(Figures, FewerThanOneUnrelatedNumberInAThousandIsMatched) {
  std::vector<Analysis> all;
  std::vector<numbers::OutputNumbers> outputs;
  for (const std::string& name : capture_names()) {
    all.push_back(analysis_of(name));
    outputs.push_back(numbers::scan_output(*all.back().trace));
  }
  for (unsigned seed = 0; seed < 60; ++seed)
    outputs.push_back(numbers::scan_output({.output = {{.bytes = unrelated_output(seed)}}}));
  std::array<std::size_t, 2> tried{}, matched{};
  for (std::size_t run = 0; run < all.size(); ++run) {
    const verdicts::Verdicts verdicts = verdicts::judge(all[run].ledgers, {}, {});
    for (std::size_t other = 0; other < outputs.size(); ++other) {
      if (other == run) continue;
      const bool is_made_up = other >= all.size();
      tried[is_made_up] += outputs[other].all.size();
      const auto found = figures::trace_figures(verdicts, outputs[other],
                                                printed::trace_numbers(*all[run].ledgers, outputs[other]));
      matched[is_made_up] += std::ranges::count(found, false, &Figure::is_time);
    }
  }
  for (const bool is_made_up : {false, true}) {
    fmt::print("{} outputs: {} of {}\n", is_made_up ? "Made-up" : "Real", matched[is_made_up],
               tried[is_made_up]);
    EXPECT_LT(1000 * matched[is_made_up], tried[is_made_up]);
  }
}

}  // namespace
}  // namespace truelap
