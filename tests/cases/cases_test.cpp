// Each case's real capture, against the answer that its source calls for.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "core/gate/check.h"
#include "core/report/redact.h"
#include "core/wording/findings.h"
#include "tests/cases/captures.h"

namespace truelap {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Stopwatch> users(const Analysis& analysis) {
  std::vector<Stopwatch> own = analysis.stopwatches;
  std::erase_if(own, [](const Stopwatch& one) { return one.owner != Owner::user; });
  return own;
}

/// "9-11 x5 wrong stopped-early" for each of the user's stopwatches, with the finding that leads unless it is
/// a note.
std::vector<std::string> outline(const Analysis& analysis) {
  std::vector<std::string> lines;
  for (const Stopwatch& one : users(analysis)) {
    lines.push_back(fmt::format("{}-{} x{} {}", one.start.line, one.stop.line, one.readings.size(),
                                name_of(one.verdict)));
    if (!one.findings.empty() && one.findings[0].severity != Severity::note)
      lines.back() += fmt::format(" {}", one.findings[0].id);
  }
  return lines;
}

const Finding& finding_in(const Analysis& analysis, std::string_view id) {
  for (const Stopwatch& one : analysis.stopwatches) {
    const auto found = std::ranges::find(one.findings, id, &Finding::id);
    if (found != one.findings.end()) return *found;
  }
  throw std::out_of_range(std::string(id));
}

struct Answer {
  std::string name;
  std::vector<const char*> outline;  ///< Regular expressions.
};

std::ostream& operator<<(std::ostream& out, const Answer& answer) {
  return out << answer.name;
}

class Case : public testing::TestWithParam<Answer> {};

TEST_P(Case, GetsItsAnswerFromObservedPairs) {
  const Analysis analysis = analysis_of(GetParam().name);
  std::vector<testing::Matcher<std::string>> expected;
  for (const char* line : GetParam().outline) expected.emplace_back(testing::MatchesRegex(line));
  EXPECT_THAT(outline(analysis), testing::ElementsAreArray(expected));
  bool any_wrong = false;
  for (const Stopwatch& one : users(analysis)) {
    EXPECT_EQ(one.pairing, Pairing::observed) << one.place;
    any_wrong |= one.verdict == Verdict::wrong;
  }
  EXPECT_EQ(gate::check({&analysis}, {}).outcome,
            any_wrong ? gate::CheckOutcome::failed : gate::CheckOutcome::passed);
}

TEST_P(Case, KeepsItsStopwatchesWhenRedacted) {
  const Capture capture{{trace_of(GetParam().name)}};
  EXPECT_EQ(users(analysis::analyse(report::redacted(capture).runs.at(0))).size(), GetParam().outline.size());
}

/// The program's own functions, under names that mislead.
std::shared_ptr<const Trace> renamed(const Trace& original, unsigned seed) {
  constexpr std::array words{"start", "stop", "log",  "now",   "elapsed", "bench",
                             "timer", "seed", "wait", "reset", "f"};
  auto trace = std::make_shared<Trace>(original);
  const spans::Sites sites(original);
  std::mt19937 random(seed);
  std::map<std::string, std::string> names;
  for (FrameId id = 0; id < trace->frames.size(); ++id) {
    std::string& name = trace->frames[id].function;
    if (sites.is_library_frame(id) || name.empty() || name.starts_with('<')) continue;
    name = names.try_emplace(name, fmt::format("{}_{}", words[random() % words.size()], names.size()))
               .first->second;
  }
  EXPECT_TRUE(!names.empty() || original.info.command.at(0) == "python3");
  return trace;
}

TEST_P(Case, KeepsItsVerdictsWhenEveryFunctionIsRenamed) {
  const std::shared_ptr<const Trace> trace = trace_of(GetParam().name);
  for (const bool infers : {false, true}) {
    const spans::Overrides overrides{.ignore_subtractions = infers};
    const std::vector<std::string> before = outline(analysis::analyse(trace, overrides));
    for (unsigned seed = 0; seed < 4; ++seed)
      EXPECT_EQ(outline(analysis::analyse(renamed(*trace, seed), overrides)), before) << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Each, Case,
    testing::ValuesIn(std::vector<Answer>{
        {"block_means", {"11-13 x54 sound"}},
        {"chained", {"44-43 x40 mixed gpu-idle"}},
        {"compiled", {"29-33 x1 sound"}},
        {"contest", {"33-33 x20 sound", "34-34 x20 mixed nothing-ran"}},
        {"control_events", {"24-26 x1 sound"}},
        {"control_overlap", {"35-37 x6 sound"}},
        {"control_train", {"30-34 x5 sound"}},
        {"coroutines", {"12-20 x32 mixed foreign-work"}},
        {"cupy_benchmark", {"7-7 x30 sound", "7-7 x30 mixed submit-time"}},
        {"ddp",
         {"24-29 x25 (sound|mixed gpu-idle)"}},  // Its host work is 5% of it, give or take the machine.
        {"emptycache", {"22-24 x20 mixed allocation"}},
        {"enqueue_beside_events", {"10-14 x1 mixed submit-time", "11-13 x1 sound"}},
        {"full_queue_gaps", {"6-9 x1 sound"}},
        {"gpu_then_cpu", {"9-11 x5 wrong stopped-early"}},
        {"growing_thread_team", {"10-16 x5 sound"}},
        {"launch_bound_rate", {"9-11 x1 mixed gpu-idle"}},
        {"no_wait_first_cuda_call", {"6-8 x1 wrong stopped-early"}},
        {"no_wait_short_kernel", {"11-13 x1 (mixed|wrong) stopped-early"}},
        {"numba_nosync", {"25-27 x10 wrong stopped-early"}},
        {"pool", {"23-25 x20 sound"}},
        {"pool_nowait", {"22-24 x20 wrong stopped-early"}},
        {"rates_without_lines", {"0-0 x1 sound", "0-0 x1 sound"}},
        {"reader", {"21-24 x20 wrong nothing-ran"}},
        {"reads_as_initialisers", {"9-13 x1 sound"}},
        {"renamed", {"34-37 x15 sound", "34-39 x15 wrong stopped-early"}},
        {"seeded_from_time", {"15-18 x1 sound"}},
        {"short_host_work", {"7-11 x8 mixed gpu-idle"}},
        {"short_lap",
         {"17-20 x1 mixed first-call", "20-23 x1 sound", "23-25 x1 wrong stopped-early",
          "25-27 x1 mixed absorbed-backlog"}},
        {"sizes", {"14-17 x40 mixed gpu-idle"}},
        {"stop_in_callback", {"12-7 x1 sound"}},
        {"template_returns_vector", {"0-0 x5 wrong stopped-early"}},
        {"test_bench", {"7-7 x20 sound", "11-11 x20 wrong stopped-early"}},
        {"wait_each_round", {"6-12 x1 mixed gpu-idle"}},
        {"whole_seconds", {"14-17 x1 sound"}},
    }));

TEST(Cases, DistributedDataParallelKeepsItsTimersAndLendsItsBackwardPass) {
  const Analysis analysis = analysis_of("ddp");
  EXPECT_GT(analysis.stopwatches.size(), 1);
  const Reading typical = analysis.readings[users(analysis).at(0).typical];
  EXPECT_GT(typical.ledger.own(), 0.9 * typical.value);
}

TEST(Cases, LightningsProfilerIsTheUsersAndItsOtherTimersAreNot) {
  const Analysis analysis = analysis_of("lightning_profiler");
  EXPECT_LT(users(analysis).size(), analysis.stopwatches.size());
  EXPECT_THAT(outline(analysis), testing::Contains("22-22 x12 wrong stopped-early"));
}

TEST(Cases, APoolsKernelsAreItsTimersOwn) {
  const Analysis analysis = analysis_of("pool");
  EXPECT_EQ(analysis.readings[users(analysis).at(0).typical].own.kernels, 4);
}

TEST(Cases, SizesAreJudgedOneByOne) {
  const std::vector<verdicts::Group> groups = users(analysis_of("sizes")).at(0).groups;
  ASSERT_EQ(groups.size(), 8);
  for (const verdicts::Group& group : groups)
    EXPECT_EQ(group.verdict, group.label == "n=32" ? Verdict::mixed : Verdict::sound) << group.label;
}

TEST(Cases, IdleTimeHasTheReasonThatTheLedgerShows) {
  for (const auto& [name, reason] : {std::pair("wait_each_round", "waits"),
                                     {"short_host_work", "host-work"},
                                     {"launch_bound_rate", "short-kernels"}})
    EXPECT_EQ(std::get<std::string>(*finding_in(analysis_of(name), "gpu-idle").fact("reason")), reason);
}

TEST(Cases, ALaunchBoundReadingIsSaidToGrowWithTracing) {
  const Analysis analysis = analysis_of("launch_bound_rate");
  EXPECT_THAT(wording::tell(analysis, analysis.stopwatches.at(0), finding_in(analysis, "recording-cost")).fix,
              HasSubstr("--untraced-runs"));
}

TEST(Cases, PrintedTimesAreTraced) {
  EXPECT_EQ(analysis_of("block_means").printed.size(), 6);
  EXPECT_EQ(std::get<std::string>(*finding_in(analysis_of("whole_seconds"), "printed-zero").fact("printed")),
            "0 s");
  const Analysis laps = analysis_of("short_lap");
  const auto short_one = std::ranges::find(laps.printed, 2, &PrintedNumber::stopwatch);
  ASSERT_NE(short_one, laps.printed.end());
  EXPECT_THAT(short_one->label, HasSubstr("filter"));
}

TEST(Cases, WithoutLinesTheKernelsNameTheStopwatches) {
  EXPECT_THAT(analysis_of("rates_without_lines").stopwatches,
              ElementsAre(testing::Field(&Stopwatch::label, HasSubstr("rows")),
                          testing::Field(&Stopwatch::label, HasSubstr("columns"))));
}

}  // namespace
}  // namespace truelap
