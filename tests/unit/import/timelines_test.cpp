#include <zlib.h>

#include "tests/unit/import/importing.h"

namespace truelap::importers {
namespace {

std::string gzipped(const std::string& text) {
  const ScratchFolder folder;
  gzFile file = gzopen((folder / "packed").c_str(), "wb");
  gzwrite(file, text.data(), text.size());
  gzclose(file);
  return contents_of(folder / "packed");
}

TEST(NsightSystems, KeepsProcessesApart) {
  const Trace trace = imported(database_from(made_up("nsys.sql")));
  ASSERT_EQ(trace.operations.size(), 3U);
  const auto stream = [&](OperationId id) { return trace.streams[trace.operations[id].stream]; };
  EXPECT_EQ(trace.calls[trace.operations[0].call].start, time_at(1000));
  EXPECT_EQ(trace.calls[trace.operations[1].call].start, time_at(2000));
  EXPECT_EQ(trace.devices[stream(0).device].name, "First GPU");
  EXPECT_EQ(trace.devices[stream(1).device].name, "Second GPU");
  EXPECT_EQ(stream(0).kind, StreamKind::legacy);
  EXPECT_EQ(stream(1).kind, StreamKind::non_blocking);
  EXPECT_EQ(trace.work_of(2).kind, WorkKind::graph);
  ASSERT_EQ(trace.event_stamps.size(), 1U);
  EXPECT_EQ(trace.event_stamps[0].time, time_at(4100));
  EXPECT_EQ(trace.calls[trace.event_stamps[0].call].stream, trace.operations[0].stream);
  ASSERT_EQ(trace.ranges.size(), 2U);
  EXPECT_EQ(trace.names[trace.ranges[0].name], "step");
}

TEST(NsightSystems, TellsCapturedAndEmptyCallsFromLostOnes) {
  const Trace trace = imported(database_from(made_up("nsys.sql") + R"(
    INSERT INTO StringIds VALUES (6, 'cudaStreamBeginCapture_v10000'), (7, 'cudaStreamEndCapture_v10000'), (8, 'cudaMemset');
    INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1600, 1601, 1, 20, 6, 0), (1610, 1611, 1, 21, 2, 0),
      (1620, 1621, 1, 22, 7, 0), (1630, 1631, 1, 23, 2, 0), (1640, 1641, 1, 24, 8, 0), (9000, 9001, 1, 25, 8, 0))"));
  EXPECT_THAT(trace.calls.plain().column<&Call::flags>(),
              testing::ElementsAre(0, 0, call_flag::captured, 0, 0, call_flag::empty, 0, 0, 0, 0));
}

TEST(NsightSystems, NamesWhatIsDamaged) {
  const auto after = [](const char* sql) { return refusal_of(database_from(made_up("nsys.sql") + sql)); };
  EXPECT_THAT(after("UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET start = 'soon'"),
              HasSubstr("row 1 of CUPTI_ACTIVITY_KIND_KERNEL"));
  EXPECT_THAT(after("UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET start = NULL"),
              HasSubstr("row 1 of CUPTI_ACTIVITY_KIND_KERNEL"));
  EXPECT_THAT(after("ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP COLUMN start"),
              HasSubstr("no column start"));
  EXPECT_THAT(after("DELETE FROM StringIds"), HasSubstr("is not in StringIds"));
  EXPECT_THAT(refusal_of(database_from(made_up("nsys.sql")).substr(0, 5000)), HasSubstr("truncated"));
}

TEST(NsightSystems, ExportsAReportWithNsysOrGivesTheCommand) {
  const ScratchFolder tools;
  const std::string report = "NVIDIA Tegra Profiler Report 2024@";
  const std::string old_path = getenv("PATH");
  setenv("PATH", tools.path().c_str(), 1);
  EXPECT_THAT(refusal_of(report), HasSubstr("nsys export --type sqlite"));
  tools.write("nsys.sqlite", database_from(made_up("nsys.sql")));
  permissions(tools.write("nsys", "#!/bin/sh\n[ -f \"$6\" ] && /bin/cp \"$0.sqlite\" \"$5\"\n"),
              std::filesystem::perms::owner_all);
  EXPECT_EQ(kernel_totals(imported(report)), "2 1250");
  tools.write("nsys", "#!/bin/sh\necho too new >&2; exit 1\n");
  EXPECT_THAT(refusal_of(report), HasSubstr("too new"));
  setenv("PATH", old_path.c_str(), 1);
}

TEST(NvprofDatabase, KeepsEpochNanosecondsAndCountsUnfinishedRecords) {
  const Trace trace = imported(database_from(made_up("nvprof.sql")));
  EXPECT_EQ(trace.info.unix_ns_at_zero, 1'634'291'081'552'787'000);
  EXPECT_EQ(trace.operations[0].interval(), (Interval{time_at(1002), time_at(1005)}));
  EXPECT_EQ(trace.kind_of_call(trace.operations[1].call), ApiKind::copy);
  EXPECT_EQ(trace.calls[2].result, 600);
  EXPECT_EQ(trace.ranges[0].thread, trace.calls[0].thread);
  EXPECT_EQ(lost_records(trace), 1U);
  EXPECT_FALSE(trace.info.complete);
}

TEST(Kineto, ReadsTimesExactlyInAnyKeyOrder) {
  const Trace trace = imported(made_up("kineto.json"));
  EXPECT_EQ(trace.info.unix_ns_at_zero, 1'707'417'525'509'335'001);
  EXPECT_EQ(trace.operations[0].interval(), (Interval{time_at(15'002), time_at(56'409)}));
  EXPECT_EQ(trace.operations[0].call, 0U);
  EXPECT_EQ(trace.calls[1].stream, trace.operations[0].stream);
  EXPECT_EQ(trace.calls[1].event, 0U);
  EXPECT_EQ(trace.calls[2].event, 0U);
  EXPECT_EQ(trace.names[trace.ranges[0].name], "step \"]}\\");
  EXPECT_EQ(trace.processes[0], (Process{7, "python", "", 3}));
  EXPECT_EQ(trace.devices[0].sm_count, 108);
  EXPECT_TRUE(imported(gzipped("\xEF\xBB\xBF" + replaced(made_up("kineto.json"), "\n", "\r\n"))) == trace);
}

TEST(Kineto, TakesZeroForATimeOnlyNearTheOthers) {
  const std::string json =
      R"([{"ph": "X", "cat": "kernel", "ts": 0, "dur": 1}, {"ph": "X", "cat": "kernel", "ts": 7, "dur": 2}])";
  EXPECT_EQ(kernel_totals(imported(json)), "2 3000");
  EXPECT_EQ(lost_records(imported(replaced(json, "7", "1707417525509335"))), 1U);
}

TEST(Kineto, GivesNoThreadANegativeId) {
  const Trace trace = imported(R"json([
    {"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": 7, "tid": 9, "ts": 1, "dur": 1},
    {"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": 7, "tid": -549452224, "ts": 3, "dur": 1},
    {"ph": "X", "cat": "kernel", "ts": 7, "dur": 2},
    {"ph": "M", "name": "thread_name", "pid": 7, "tid": 9, "args": {"name": "thread 9 (pt_autograd_0)"}}])json");
  ASSERT_EQ(trace.threads.size(), 2);
  EXPECT_EQ(trace.threads[0].name, "thread 9 (pt_autograd_0)");
  EXPECT_GT(trace.threads[1].tid, 0);
}

TEST(Kineto, LosesNothingBetweenBatches) {
  std::string json = "[";
  for (int index = 1; index <= 80'000; ++index) {
    json += R"({"ph":"X","cat":"kernel","name":"},{)" + std::string(2 * (index % 61), '\\') + R"(","ts":)" +
            std::to_string(index) + R"(,"dur":0.003},)";
  }
  json.back() = ']';
  EXPECT_EQ(kernel_totals(imported(json)), "80000 240000");
}

TEST(Kineto, RefusesEveryTruncation) {
  const std::string json = made_up("kineto.json");
  for (std::size_t size = 1; size + 1 < json.size(); size += 7) {
    EXPECT_THAT(refusal_of(json.substr(0, size)), HasSubstr("at byte " + std::to_string(size)));
  }
  EXPECT_THAT(refusal_of(gzipped(json).substr(0, 300)), HasSubstr("gzip stream is truncated"));
  EXPECT_THAT(refusal_of(replaced(json, "41.407", "41,407")), HasSubstr("byte "));
  EXPECT_THAT(refusal_of(replaced(json, "\"dur\": 41.407,", "")), HasSubstr("no \"dur\""));
}

TEST(OpenFile, RefusesWhatIsForeignOrPastALimit) {
  EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
  EXPECT_THAT(refusal_of("a,b,c\n1,2,3\n"), HasSubstr("no profiler's table"));
  EXPECT_THAT(refusal_of(std::string("I\0D\0", 4)), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal_of(R"({"a": [1]})"), HasSubstr("no \"traceEvents\""));
  EXPECT_THAT(refusal_of(database_from("CREATE TABLE t(a)")), HasSubstr("no profiler's tables"));
  EXPECT_THAT(refusal_of(std::string(100'000, '[')), HasSubstr("nests over 64"));
  EXPECT_THAT(refusal_of(gzipped(std::string(32 << 20, 'a'))), HasSubstr("over 200 times"));
  const ScratchFolder folder;
  resize_file(folder.write("huge", std::string(1 << 17, 'a')), std::uintmax_t{2} << 30);
  EXPECT_THAT([&] { open_file(folder / "huge"); }, testing::ThrowsMessage<Error>(HasSubstr("over 1 GiB")));
  EXPECT_THAT([&] { open_file(folder.path()); }, testing::ThrowsMessage<Error>(HasSubstr("folder")));
}

}  // namespace
}  // namespace truelap::importers
