#include "core/import/join.h"

#include "tests/support/synthetic_program.h"
#include "tests/unit/import/importing.h"

namespace truelap::importers {
namespace {

Capture rank_capture(std::optional<int> rank, const std::string& host, Duration late,
                     const char* kernel = "kernel") {
  SyntheticProgram program;
  const EventId start = program.new_event();
  const EventId stop = program.new_event();
  program.record(start, 10 + rank.value_or(0));
  program.launch(2ms, SyntheticProgram::legacy, kernel);
  program.record(stop, 20);
  program.sync();
  program.elapsed(start, stop);
  program.draft().processes[0].rank = rank;
  program.draft().info.host = host;
  program.draft().info.unix_ns_at_zero = ns(1'800'000'000s + late);
  if (rank == 1) program.draft().gaps.push_back({.records = 5});
  return {{std::move(program).finish()}};
}

TEST(Join, PutsRanksOnOneTimeline) {
  const Capture joined =
      join_captures({rank_capture(0, "a", 0ns, "first"), rank_capture(1, "b", -1us, "second")});
  ASSERT_EQ(joined.runs.size(), 1U);
  const Trace& trace = *joined.runs[0];
  EXPECT_EQ(trace.operations[1].start - trace.operations[0].start, 1us);
  EXPECT_EQ(trace.names[trace.work_of(0).name], "second");
  const Call launch = trace.calls[trace.operations[0].call];
  EXPECT_EQ(trace.processes[trace.threads[launch.thread].process].host, "b");
  EXPECT_EQ(trace.frames[trace.sites[trace.calls[0].site].frames[0]].line, 11U);
  EXPECT_EQ(trace.elapsed_times[0].start, trace.calls[0].event);
  EXPECT_NE(trace.elapsed_times[1].start, trace.calls[0].event);
  EXPECT_THAT(trace.gaps, testing::ElementsAre(Gap{.process = 1, .records = 5}));
  EXPECT_THAT(trace.notices.back().message,
              HasSubstr("2 hosts. The offset between their clocks was not measured"));
}

TEST(Join, BoundsTheClocksByAllReduces) {
  const char* name = "ncclDevKernel_AllReduce_Sum";
  const Capture joined = join_captures({rank_capture(0, "a", 0ns, name), rank_capture(1, "b", 5ms, name)});
  EXPECT_THAT(joined.runs[0]->notices.back().message, HasSubstr("within 7.000 ms"));
}

TEST(Join, KeepsOtherRunsApart) {
  EXPECT_EQ(join_captures({rank_capture(0, "a", 0ns), rank_capture(0, "a", 1s)}).runs.size(), 2U);
  EXPECT_EQ(join_captures({rank_capture(0, "a", 0ns), rank_capture(1, "a", 1h)}).runs.size(), 2U);
  EXPECT_EQ(join_captures({rank_capture({}, "a", 0ns), rank_capture({}, "b", 1s)}).runs.size(), 2U);
  EXPECT_EQ(join_captures({rank_capture({}, "a", 0ns), rank_capture({}, "b", 1ms)}).runs.size(), 1U);
}

}  // namespace
}  // namespace truelap::importers
