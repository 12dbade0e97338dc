// The choice of CUPTI, and what is done differently on old ones.

#include "capture/launch/cupti_choice.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using launch::CuptiLibrary;
using testing::Contains;
using testing::Not;

std::string chosen(const std::vector<CuptiLibrary>& found, const std::vector<int>& capabilities) {
  return launch::best_cupti(found, capabilities).value_or(CuptiLibrary{}).path;
}

TEST(CuptiChoice, IsTheNewestThatSupportsTheGpus) {
  const CuptiLibrary venv{"venv", 19}, toolkit{"toolkit", 27}, latest{"latest", 130'001},
      named{"named", 22, true};
  EXPECT_EQ(chosen({venv, toolkit}, {90}), "toolkit");
  EXPECT_EQ(chosen({venv, toolkit, latest}, {90}), "latest");
  EXPECT_EQ(chosen({latest, venv}, {70, 80}), "venv");
  EXPECT_EQ(chosen({latest}, {70}), "latest");
  EXPECT_EQ(chosen({named, toolkit}, {90}), "named");
  EXPECT_EQ(chosen({named, toolkit}, {100}), "toolkit");
  EXPECT_EQ(chosen({toolkit, {"twin", 27}}, {}), "toolkit");
  EXPECT_EQ(chosen({}, {90}), "");
}

TEST(CuptiChoice, NamesReleases) {
  for (const auto& [version, name] : std::map<int, std::string>{{19, "12.1 or older"},
                                                                {22, "12.4"},
                                                                {26, "12.8"},
                                                                {28, "12.9"},
                                                                {130'001, "13.0"},
                                                                {130'200, "13.2"}})
    EXPECT_EQ(launch::cupti_release(version), name);
}

class OldCupti : public OnDouble {
 protected:
  Outcome record_on(int version, const std::string& arguments) const {
    return shell("DOUBLE_VERSION=" + std::to_string(version) + " truelap record -f -o out.truelap " +
                 arguments);
  }
};

TEST_F(OldCupti, TimestampsThatItLacksCostNoVerdict) {
  const Outcome run = record_on(22, "--event-timestamps -- recorded_target events");
  EXPECT_EQ(run.trace().info.cupti_version, 22);
  EXPECT_TRUE(run.trace().info.complete);
  EXPECT_THAT(notice_ids(run.trace()), testing::UnorderedElementsAre("feature-missing", "cupti-outdated"));
}

TEST_F(OldCupti, IsNotCalledOutdatedBesideARuntimeOfItsOwnAge) {
  const Outcome run = shell(R"(
    cc -shared -Wl,-soname,libcudart.so.12 -o runtime.so -xc /dev/null
    DOUBLE_VERSION=26 LD_PRELOAD=$PWD/runtime.so truelap record -o out.truelap -- recorded_target events)");
  EXPECT_THAT(notice_ids(run.trace()), testing::IsEmpty());
}

TEST_F(OldCupti, TracesGraphsByTheirKernels) {
  const Outcome old = record_on(22, "-- recorded_target graphs");
  EXPECT_THAT(operations_of(old.trace(), WorkKind::graph), testing::IsEmpty());
  EXPECT_THAT(notice_ids(old.trace()), Contains("graphs-by-node"));
  EXPECT_TRUE(old.trace().info.complete);
  const Outcome mended = record_on(24, "-- recorded_target graphs");
  EXPECT_THAT(operations_of(mended.trace(), WorkKind::graph), Not(testing::IsEmpty()));
  EXPECT_THAT(notice_ids(mended.trace()), Not(Contains("graphs-by-node")));
}

TEST_F(OldCupti, KeepsTracingKernelsAfterTheDuration) {
  const Outcome run = record_on(130'000, R"(--duration 1ms -- python3 -c '
import ctypes, time
ctypes.CDLL("libcuda.so.1").cuInit(0)
time.sleep(0.5)')");
  EXPECT_EQ(run.status, 0) << run.err;
}

}  // namespace
}  // namespace truelap
