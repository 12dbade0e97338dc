// The shipped captures are real recordings, so these hold the whole analysis against a real GPU's behaviour.

#include <gmock/gmock.h>

#include <fstream>
#include <set>
#include <sstream>

#include "core/sections/sections.h"
#include "core/store/capture_file.h"
#include "core/wording/findings.h"
#include "core/wording/stopwatches.h"
#include "core/writers/writers.h"

namespace truelap {
namespace {

report::Report example(const std::string& name) {
  return report::make_report(store::load_capture(TRUELAP_SOURCE "/resources/examples/" + name + ".truelap"));
}

std::vector<Verdict> verdicts_in(const report::Report& report) {
  std::vector<Verdict> verdicts;
  for (const Stopwatch& stopwatch : report.runs.at(0).analysis.stopwatches)
    verdicts.push_back(stopwatch.verdict);
  return verdicts;
}

TEST(Examples, StepsThatAreCutDifferentlyAreComparedOverTheSameWork) {
  const auto changes = report::step_changes(example("findings/gpu_idle"), example("findings/gpu_idle.fixed"));
  ASSERT_TRUE(changes);
  // The fix moves the host's work from beside the first kernel to before it, which costs that kernel's 1 ms.
  const report::StepChanges step = changes.value_or(report::StepChanges{});
  EXPECT_NEAR(ns(step.b - step.a), 1e6, 1e5);
}

struct Mistake {
  const char* program;
  const char* finding;
  Verdict verdict;
};
std::ostream& operator<<(std::ostream& out, const Mistake& mistake) {
  return out << mistake.program;
}

class FindingExample : public testing::TestWithParam<Mistake> {};

TEST_P(FindingExample, ShowsItsFindingWithEvidenceSizeAndFacts) {
  const report::Report report = example(std::string("findings/") + GetParam().program);
  const std::vector<Stopwatch>& all = report.runs.at(0).analysis.stopwatches;
  const auto shown = std::find_if(all.rbegin(), all.rend(), [](const Stopwatch& one) {
    return std::ranges::count(one.findings, GetParam().finding, &Finding::id) > 0;
  });
  ASSERT_NE(shown, all.rend());
  const Stopwatch& stopwatch = *shown;
  EXPECT_EQ(stopwatch.verdict, GetParam().verdict);
  for (const Finding& finding : stopwatch.findings) {
    EXPECT_GT(finding.size, 0ns) << finding.id;
    EXPECT_THAT(stopwatch.readings, testing::Contains(finding.evidence.reading)) << finding.id;
    EXPECT_FALSE(finding.facts.empty()) << finding.id;
  }
}

TEST_P(FindingExample, HasATwinThatIsSoundAndSilent) {
  const report::Report report = example(std::string("findings/") + GetParam().program + ".fixed");
  ASSERT_FALSE(report.runs.at(0).analysis.stopwatches.empty());
  for (const Stopwatch& stopwatch : report.runs.at(0).analysis.stopwatches) {
    if (stopwatch.owner == Owner::library) continue;
    EXPECT_EQ(stopwatch.verdict, Verdict::sound);
    for (const Finding& finding : stopwatch.findings) ADD_FAILURE() << finding.id;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, FindingExample,
                         testing::Values(Mistake{"stopped_early", "stopped-early", Verdict::wrong},
                                         Mistake{"absorbed_backlog", "absorbed-backlog", Verdict::mixed},
                                         Mistake{"wrong_stream", "wrong-stream", Verdict::wrong},
                                         Mistake{"foreign_work", "foreign-work", Verdict::mixed},
                                         Mistake{"gpu_idle", "gpu-idle", Verdict::mixed},
                                         Mistake{"allocation", "allocation", Verdict::mixed},
                                         Mistake{"first_call", "first-call", Verdict::sound},
                                         Mistake{"nothing_ran", "nothing-ran", Verdict::wrong},
                                         Mistake{"kernel_fault", "kernel-fault", Verdict::wrong},
                                         Mistake{"invalid_reading", "invalid-reading", Verdict::wrong},
                                         Mistake{"queue_full", "queue-full", Verdict::wrong},
                                         Mistake{"cpu_clock", "cpu-clock", Verdict::wrong},
                                         Mistake{"short_span", "resolution", Verdict::sound},
                                         Mistake{"float_precision", "float-precision", Verdict::sound},
                                         Mistake{"clock_stepped", "clock-stepped", Verdict::wrong},
                                         Mistake{"divided_total", "per-iteration", Verdict::sound},
                                         Mistake{"printed_zero", "printed-zero", Verdict::sound},
                                         Mistake{"slow_readings", "slow-readings", Verdict::sound},
                                         Mistake{"submit_time", "submit-time", Verdict::mixed},
                                         Mistake{"unit_slip", "unit-slip", Verdict::sound},
                                         Mistake{"above_peak", "above-peak", Verdict::sound},
                                         Mistake{"warm_cache", "warm-cache", Verdict::sound},
                                         Mistake{"changing_work", "changing-work", Verdict::sound},
                                         Mistake{"debug_build", "debug-build", Verdict::sound},
                                         Mistake{"slow_path", "slow-path", Verdict::sound},
                                         Mistake{"profiler_active", "profiler-active", Verdict::unknown},
                                         Mistake{"recompiles", "recompiles", Verdict::mixed},
                                         Mistake{"too_few_samples", "too-few-samples", Verdict::sound}));

TEST(Example, MissingSyncIsWrongOnlyWithoutItsWait) {
  EXPECT_THAT(verdicts_in(example("missing_sync")),
              testing::ElementsAre(Verdict::wrong, Verdict::sound, Verdict::sound));
}

TEST(Example, MissingSyncReadsAsExpected) {
  std::ostringstream text, expected;
  writers::write_text(text, sections::report_document(example("missing_sync")));
  expected << std::ifstream(TRUELAP_SOURCE "/tests/golden/missing_sync.txt").rdbuf();
  EXPECT_EQ(text.str(), expected.str());
}

TEST(Example, TrainingBlamesTheRightLinesOfThePythonScript) {
  const report::Report report = example("training");
  ASSERT_THAT(verdicts_in(report),
              testing::UnorderedElementsAre(Verdict::wrong, Verdict::mixed, Verdict::sound));
  const report::RunReport& run = report.runs[0];
  const Stopwatch& forward = run.analysis.stopwatches[run.order[0]];
  EXPECT_EQ(forward.place, "training.py:21-23");
  EXPECT_THAT(wording::tell(run, run.order[0], forward.findings.at(0)).fix,
              testing::HasSubstr("torch.cuda.synchronize() before line 23"));
  EXPECT_EQ(forward.findings.at(0).evidence.related, run.order[1]);
  EXPECT_EQ(run.analysis.stopwatches[run.order[1]].helpers.size(), 1U) << "autograd's thread";
}

TEST(Example, WithoutItsOutputTrainingsFirstLapIsFoundButNotBlamed) {
  auto silent = std::make_shared<Trace>(example("training").runs.at(0).trace());
  silent->output.clear();
  EXPECT_THAT(verdicts_in(report::make_report({{silent}})),
              testing::ElementsAre(Verdict::sound, Verdict::unknown, Verdict::mixed));
}

TEST(Example, PerIterationSaysWhyOneFigureStaysFlat) {
  const report::Report report = example("per_iteration");
  std::set<std::string> explanations;
  for (const PrintedNumber& number : report.runs.at(0).analysis.printed)
    explanations.insert(wording::derivation_of(report.runs[0].analysis, number));
  EXPECT_THAT(explanations, testing::ElementsAre("this reading", "this reading / 100 launches"));
}

}  // namespace
}  // namespace truelap
