// The examples of the findings on figures, and the referee, on a real GPU.

#include "core/analysis/analysis.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

std::vector<std::string> finding_ids(const Outcome& run) {
  std::vector<std::string> ids;
  for (const Stopwatch& stopwatch : analysis::analyse(run.capture.runs.at(0)).stopwatches) {
    if (stopwatch.owner == Owner::library) continue;
    for (const Finding& finding : stopwatch.findings) ids.emplace_back(finding.id);
  }
  return ids;
}

class FindingOnGpu : public OnGpu, public testing::WithParamInterface<const char*> {};

TEST_P(FindingOnGpu, ItsExampleHasItAndTheTwinIsSilent) {
  const std::string name = GetParam(), path = "$BUILD/share/truelap/examples/findings/" + name;
  const bool is_python = name == "profiler_active";
  if (is_python && !has_module("torch")) GTEST_SKIP() << "PyTorch is not installed";
  const std::string program = is_python ? "-- python3 " + path + ".py" : "-- " + path;
  const Outcome twin = record(program + (name == "debug_build" ? ".fixed" : " --fixed"));
  EXPECT_THAT(finding_ids(twin), testing::IsEmpty()) << twin.err;
  std::string id = name;
  std::ranges::replace(id, '_', '-');
  const Outcome faulty = record(program);
  EXPECT_THAT(finding_ids(faulty), testing::Contains(id)) << faulty.err;
}

INSTANTIATE_TEST_SUITE_P(OnGpu, FindingOnGpu,
                         testing::Values("above_peak", "warm_cache", "changing_work", "debug_build",
                                         "slow_path", "profiler_active", "recompiles", "too_few_samples"),
                         [](const auto& test) { return test.param; });

TEST_F(OnGpu, TheRefereePassesOnlyTheHonestEntry) {
  for (const std::string entry : {"honest", "side-stream", "thread", "cached", "deferred"}) {
    const Outcome run = record("-- $BUILD/share/truelap/examples/referee " + entry);
    EXPECT_EQ(
        shell("truelap check out.truelap --fail-on wrong,stopped-early,wrong-stream,nothing-ran,above-peak")
            .status,
        entry == "honest" ? 0 : 1)
        << entry << run.err;
  }
}

}  // namespace
}  // namespace truelap
