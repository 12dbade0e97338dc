#include "capture/launch/conditions.h"

#include <cmath>
#include <fstream>

#include "capture/launch/counters.h"
#include "core/records/counter_record.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

TEST_F(OnDouble, SamplesTheGpuWithTheSameUuidAndCountsStrangers) {
  for (const int processes : {1, 2, 40}) {
    const Outcome run = shell("DOUBLE_PROCESSES=" + std::to_string(processes) +
                              " LD_LIBRARY_PATH+=:$BUILD/tests/nvml_double"
                              " truelap record -f -o out.truelap -- recorded_target events");
    const Conditions& conditions = run.trace().conditions;
    ASSERT_EQ(conditions.size(), 2) << "the first and the last, since nothing changed\n" << run.err;
    EXPECT_EQ(conditions[0].sm_mhz, 1001);
    EXPECT_EQ(conditions[0].memory_mhz, 2001);
    EXPECT_EQ(conditions[0].milliwatts, -1);
    EXPECT_EQ(conditions[0].other_processes, processes - 1);
    EXPECT_EQ(run.trace().info.driver_version, "999.1");
  }
}

TEST(Sampling, KnowsItsOwnProcessesByNumberWhereItCan) {
  TraceBuilder builder;
  builder.draft().devices.push_back({.uuid = "GPU-1"});
  builder.stream({.process = builder.process(10)});
  launch::SampledConditions sampled{.gpus = {{.gpu = {.uuid = "GPU-1"}}}};
  for (const std::vector<std::int64_t>& pids : {std::vector<std::int64_t>{77}, {77, 10}, {10}}) {
    sampled.gpus[0].samples.push_back({.processes = pids});
  }
  launch::add_conditions(sampled, builder.draft(), time_at);
  EXPECT_THAT(builder.draft().conditions.column<&Condition::other_processes>(),
              testing::ElementsAre(1, 1, 0));
}

// The double has no range profiler.
TEST_F(OnDouble, CountersThatFailKeepTheTraceAndTheProgramRunning) {
  if (!std::filesystem::exists(std::string("lib/truelap/") + launch::counters_library))
    GTEST_SKIP() << "not built";
  const Outcome run = record("--counters -- recorded_target events");
  EXPECT_EQ(run.status, 0);
  ASSERT_EQ(run.capture.runs.size(), 2);
  EXPECT_FALSE(run.trace().operations.empty());
  EXPECT_THAT(notice_ids(*run.capture.runs[1]), testing::Contains("counters-failed"));
  EXPECT_EQ(shell("truelap record --counters --kernel '(' -- echo ran").status, 125);
}

TEST_F(OnDouble, DeniedCountersSayHowToAllowThem) {
  const counters::CounterRecord denied{.kind = counters::RecordKind::denied};
  std::ofstream(folder / (std::string("1") + counters::file_extension))
      .write(reinterpret_cast<const char*>(&denied), sizeof denied);
  TraceBuilder builder;
  launch::add_counters(folder, builder);
  EXPECT_THAT(builder.draft().notices.at(0).message,
              testing::HasSubstr("NVreg_RestrictProfilingToAdminUsers=0"));
}

TEST_F(OnDouble, CountersAreAveragedAndACutOffRecordIsDropped) {
  {
    std::ofstream file(folder / (std::string("1") + counters::file_extension));
    for (const double duration : {100.0, 300.0, 9000.0}) {
      const counters::CounterRecord record{.text_bytes = 4, .values = {duration, std::nan("")}};
      file.write(reinterpret_cast<const char*>(&record), sizeof record) << (duration < 1000 ? "gemm" : "ge");
    }
  }
  TraceBuilder builder;
  launch::add_counters(folder, builder);
  ASSERT_EQ(builder.draft().summaries.size(), 1);
  const KernelSummary& summary = builder.draft().summaries[0];
  EXPECT_EQ(summary.launches, 2);
  EXPECT_EQ(summary.metrics.at(0), (Metric{"gpu__time_duration.sum", "ns", 200}));
  EXPECT_EQ(summary.metrics.size(), counters::metrics.size() - 1);
}

}  // namespace
}  // namespace truelap
