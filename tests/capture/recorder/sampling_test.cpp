// The stacks of calls and the samples between them, in real interpreters.

#include <sstream>

#include "core/analysis/analysis.h"
#include "core/analysis/blame/profile.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using PythonSamples = OnDouble;

constexpr const char* stalls = " \"$SOURCE/tests/capture/recorder/stalls.py\" ";

/// The cause of most idle time. Nothing is asked of its size, since the machine may be busy.
blame::Charge first_charge(const Outcome& run) {
  const Analysis analysis = analysis::analyse(run.capture.runs.at(0));
  return blame::profile_of(analysis.spans(),
                           extent(run.trace()).clipped({run.trace().operations[0].start, latest_time}))
      .processes.at(0)
      .typical.charges.at(0);
}

TEST_F(PythonSamples, GiveTheLineAndWhatTheThreadDidThere) {
  for (const std::string& python : test_pythons()) {
    SCOPED_TRACE(python);
    const blame::Charge host = first_charge(record("-- " + python + stalls + "host"));
    EXPECT_EQ(host.line.source, "prepare()  # host");
    EXPECT_THAT(host.inner.source, testing::EndsWith("# inner"));
    const blame::Charge blocked = first_charge(record("-- " + python + stalls + "blocked"));
    EXPECT_THAT(blocked.line.source, testing::EndsWith("# blocked"));
    EXPECT_EQ(blocked.cause, blame::Cause::blocked);
    EXPECT_EQ(first_charge(record("-- " + python + stalls + "gc")).cause, blame::Cause::gc);
  }
}

TEST_F(OnDouble, NativeCodeIsSampledOnlyOnRequest) {
  EXPECT_TRUE(record("-- recorded_target host_work").trace().samples.empty());
  const Outcome run = record("--sample-native -- recorded_target host_work");
  EXPECT_EQ(run.status, 0) << run.err;
  const blame::Charge first = first_charge(run);
  EXPECT_EQ(first.line.source, "crunch();");
  EXPECT_THAT(first.inner.source, testing::StartsWith("for (volatile int step"));
}

TEST_F(PythonSamples, CanBeTurnedOffWhileCallsKeepTheirLines) {
  const Outcome run = record(std::string("--no-sampling -- python3") + stalls + "blocked");
  EXPECT_TRUE(run.trace().samples.empty());
  EXPECT_EQ(
      frames_in(run.trace(), calls_of(run.trace(), ApiKind::launch).at(0).site, "stalls.py").at(0).function,
      "launch");
  EXPECT_TRUE(first_charge(run).line.after);
}

TEST_F(PythonSamples, WhereTheSystemRefusesThemTheCaptureSaysSo) {
  const Outcome run = shell(std::string(R"(
    printf '#include <errno.h>\nlong process_vm_readv() { errno = EPERM; return -1; }' | cc -shared -fPIC -o refuse.so -xc -
    LD_PRELOAD=$PWD/refuse.so truelap record -o out.truelap -- python3)") +
                            stalls + "blocked");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(notice_ids(run.trace()), testing::ElementsAre("no-samples"));
}

TEST_F(PythonSamples, RedactingDropsTheSourceLines) {
  EXPECT_FALSE(record(std::string("-- python3") + stalls + "blocked").trace().source_lines.empty());
  const Outcome run =
      shell("mv out.truelap whole.truelap; truelap import whole.truelap --redact -o out.truelap");
  EXPECT_TRUE(run.trace().source_lines.empty());
  EXPECT_EQ(first_charge(run).cause, blame::Cause::blocked);
}

}  // namespace
}  // namespace truelap
