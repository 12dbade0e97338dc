// The cases whose question is why the GPU waits.

#include <gmock/gmock.h>

#include "core/analysis/blame/profile.h"
#include "core/import/open_file.h"
#include "core/wording/kernel_names.h"
#include "core/wording/profile.h"
#include "tests/cases/captures.h"

namespace truelap {
namespace {

using blame::Cause;
using testing::StartsWith;

blame::Profile first_profile(const std::string& name) {
  return blame::profile_of(analysis_of(name).spans()).processes.at(0);
}

double share_of(const blame::Charge& charge, const blame::Profile& profile) {
  return 1.0 * ns(charge.idle) / ns(profile.typical.length);
}

TEST(ProfiledCase, TheLoaderBuildsBatchesOnTheMainThreadAndBackwardHasItsLine) {
  const blame::Profile profile = first_profile("loader");
  const blame::Charge& first = profile.typical.charges.at(0);
  EXPECT_EQ(profile.steps, 49);
  EXPECT_EQ(first.cause, Cause::loader);
  EXPECT_THAT(first.line.source, StartsWith("for step, (images, labels) in"));
  EXPECT_THAT(first.inner.source, StartsWith("denoised ="));
  EXPECT_GT(share_of(first, profile), 0.85);
  EXPECT_EQ(profile.typical.usages.lines.at(0).line.source, "loss.backward()");
}

TEST(ProfiledCase, AnIfOnATensorWaitsInEachOf24Layers) {
  const blame::Profile profile = first_profile("hidden_sync");
  const blame::Charge& first = profile.typical.charges.at(0);
  EXPECT_EQ(profile.steps, 39);
  EXPECT_EQ(first.line.source, "if x[0].isnan().any():");
  EXPECT_TRUE(first.is_hidden);
  EXPECT_NEAR(first.calls, 24, 0.1);
  EXPECT_NEAR(share_of(first, profile), 0.35, 0.07);
  std::vector<std::string> names;
  for (const blame::Usage& kernel : profile.typical.usages.kernels)
    names.push_back(wording::readable_name(kernel.name));
  EXPECT_THAT(
      names, testing::IsSupersetOf({"elementwise add<float>", "elementwise tanh<float>", "reduce or<bool>"}));
}

TEST(ProfiledCase, NativeCodeIsKnownByTheCallsRoundIt) {
  const blame::Profile profile = first_profile("cpp_gap");
  EXPECT_EQ(profile.typical.charges.at(0).line.source, "rebuild_cells(cells, random);");
  EXPECT_GT(share_of(profile.typical.charges.at(0), profile), 0.88);
  EXPECT_THAT(profile.typical.usages.lines.at(0).line.source, StartsWith("push<<<"));
  EXPECT_THAT(profile.typical.usages.lines.at(1).line.source, StartsWith("cudaMemcpy(device_cells"));
}

TEST(ProfiledCase, TheLateRankIsNamedWithItsLine) {
  const Analysis analysis = analysis_of("ranks");
  const blame::Collective first = blame::profile_of(analysis.spans()).collectives.at(0);
  EXPECT_EQ(analysis.trace->processes[first.process].rank, 0);
  EXPECT_EQ(analysis.trace->processes.at(first.late).rank, 1);
  EXPECT_EQ(first.line.source, "dist.all_reduce(gradient)");
  EXPECT_THAT(first.late_from.source, StartsWith("tokenise("));
  EXPECT_GT(first.waiting, 0.9 * first.length);
}

TEST(ProfiledCase, ALatencyTailIsGarbageCollection) {
  const Analysis analysis = analysis_of("server");
  const blame::Breakdown slow =
      blame::profile_of(analysis.spans()).processes.at(0).slow.value_or(blame::Breakdown{});
  EXPECT_EQ(slow.charges.at(0).cause, Cause::gc);
  const std::vector<Finding>& findings = analysis.stopwatches.at(0).findings;
  const auto tail = std::ranges::find(findings, "slow-readings", &Finding::id);
  ASSERT_NE(tail, findings.end());
  EXPECT_NE(tail->fact("collecting"), nullptr);
}

TEST(ProfiledCase, APyTorchTraceHasItsOperatorsAndPythonFunctions) {
  const Capture capture = importers::open_file(TRUELAP_SOURCE "/tests/cases/captures/with_stack.json.gz");
  const blame::Profile profile =
      blame::profile_of(analysis::analyse(capture.runs.at(0)).spans()).processes.at(0);
  const blame::Charge& first = profile.typical.charges.at(0);
  EXPECT_EQ(profile.steps, 7);
  EXPECT_EQ(first.line.at.value_or(Location{}).function, "prepare");
  EXPECT_EQ(first.library, "sleep");
  EXPECT_EQ(first.is_running, std::nullopt);
  for (const blame::Usage& kernel : profile.typical.usages.kernels)
    EXPECT_EQ(kernel.line.at.value_or(Location{}).file, "kin.py") << kernel.name;
  EXPECT_THAT(capture.runs[0]->frames, testing::Contains(testing::Field(&Frame::function, "aten::addmm")));
}

TEST(ProfiledCase, ABusyGpuGetsNoAdvice) {
  EXPECT_THAT(wording::headline_of(first_profile("control_train")),
              testing::HasSubstr("does not hold it up"));
}

}  // namespace
}  // namespace truelap
