// nsys stats, JAX and TensorFlow, and files that were trimmed, joined or saved in another encoding.

#include <fmt/format.h>
#include "tests/unit/import/importing.h"

namespace truelap::importers {
namespace {

using testing::ElementsAre;

std::vector<std::string> totals_of_runs(const std::string& bytes) {
  const ScratchFolder folder;
  std::vector<std::string> totals;
  for (const auto& run : open_file(folder.write("input", bytes)).runs) totals.push_back(kernel_totals(*run));
  return totals;
}

std::string notice_in(const Trace& trace, const std::string& id) {
  const auto found = std::ranges::find(trace.notices, id, &Notice::id);
  return found == trace.notices.end() ? "" : found->message;
}

TEST(NsysStats, TakesOnlyTheGpusTables) {
  const Trace trace = imported(made_up("nsys-stats.txt"));
  EXPECT_EQ(kernel_totals(trace), "3 4000000");
  ASSERT_EQ(trace.summaries.size(), 3U);
  EXPECT_EQ(trace.names[trace.works[trace.summaries[2].work].name], "Copy HtoD");
  EXPECT_TRUE(trace.info.complete);
  EXPECT_EQ(notice_in(trace, "skipped-lines"), "");
}

TEST(NsysStats, ReadsATextTraceWithBlankCellsAndTiesItToItsCalls) {
  const Trace trace = imported(made_up("nsys-trace.txt"));
  EXPECT_EQ(kernel_totals(trace), "1 41407");
  EXPECT_EQ(trace.work_of(0).bytes, 1'250'000U);
  EXPECT_THAT(trace.work_of(1).grid, ElementsAre(40, 2, 1));
  EXPECT_EQ(trace.operations[1].call, 1U);
  EXPECT_EQ(trace.devices.at(0).name, "Some GPU");
  EXPECT_THAT(refusal_of(replaced(made_up("nsys-trace.txt"), "  Name\n", "  Nom\n")), HasSubstr("line 6"));
}

TEST(NsysStats, FollowsUnitsAndSeparatorsAndNoticesLosses) {
  const std::string csv = made_up("nsys-kernels.csv");
  EXPECT_EQ(kernel_totals(imported(replaced(csv, "(ns)", "(usec)"))), "3 4000000000");
  EXPECT_EQ(kernel_totals(imported(replaced(replaced(csv, ",", ";"), ".0", ",0"))), "3 4000000");
  EXPECT_FALSE(imported(csv.substr(0, csv.find("25.0"))).info.complete);
  EXPECT_THAT(refusal_of(csv.substr(0, csv.find("25.0") + 9)), HasSubstr("line 3"));
}

TEST(SeveralRuns, InOneLogStayApart) {
  for (const char* name : {"nsys-stats.txt", "nsys-kernels.csv", "nvprof-summary.log"}) {
    const std::string log = made_up(name), one = kernel_totals(imported(log));
    EXPECT_THAT(totals_of_runs(log + log), ElementsAre(one, one)) << name;
    const std::string marked = "\xEF\xBB\xBF" + log;
    EXPECT_THAT(totals_of_runs(marked + marked), ElementsAre(one, one)) << name;
  }
}

TEST(SeveralRuns, OfACsvTraceAreToldFromARepeatedHeader) {
  const std::string header = "Start (ns),Duration (ns),CorrId,GrdX,Strm,Name\n";
  const std::string first = header + "1000,10,7,1,7,k\n2000,20,12,1,7,k\n";
  EXPECT_THAT(totals_of_runs(first + header + "3000,40,9,1,8,k\n"), ElementsAre("3 70"));
  EXPECT_THAT(totals_of_runs(first + header + "1500,40,15,1,7,k\n"), ElementsAre("2 30", "1 40"));
  EXPECT_THAT(totals_of_runs(first + header + "3000,40,7,1,7,k\n"), ElementsAre("2 30", "1 40"));
}

TEST(Logs, MayHaveAZeroByteInTheProgramsOutput) {
  const std::string log = made_up("nvprof-summary.log"), output("a\0b\n", 4);
  EXPECT_EQ(kernel_totals(imported(output + log)), kernel_totals(imported(log)));
  std::string appended = log + std::string(100'000, '\n') + "\xFF\xFE";
  for (const char letter : log) appended += {letter, 0};
  EXPECT_THAT(refusal_of(appended), HasSubstr("UTF-16"));
}

TEST(SeveralRuns, AreNotTakenForOneAnothersWork) {
  const std::string summary = made_up("nsys-kernels.csv");
  EXPECT_THAT(totals_of_runs(summary + replaced(summary, "(ns)", "(us)")),
              ElementsAre("3 4000000", "3 4000000000"));
  const std::string trace = "Start (ns),Duration (ns),CorrId,GrdX,Strm,Name\n1000,10,7,1,7,k";
  const std::string calls =
      "Start (ns),Duration (ns),Name,Result,CorrID,Pid,Tid\n900,10,cudaLaunchKernel,0,7,1,1\n";
  EXPECT_THAT(notice_in(imported(trace + "\n" + summary), "other-run"), HasSubstr("line 3"));
  EXPECT_THAT(refusal_of(trace + trace), HasSubstr("joined"));
  EXPECT_THAT(refusal_of(calls + calls + trace + "\n" + trace), HasSubstr("which calls"));
}

TEST(SeveralRuns, AreNotTheProcessesOfOneRun) {
  const auto begins = [](const std::string& pid) {
    return "==" + pid + "== NVPROF is profiling process " + pid + ", command: ./a\n";
  };
  const auto ends = [](const std::string& pid) {
    return "==" + pid + "== Profiling application: ./a " + pid + "\n==" + pid + "== Profiling result:\n" +
           "Time(%)      Time     Calls       Avg  Name\n100.00%  10.000us         1  10.000us  k()\n";
  };
  const std::string together = begins("1") + begins("2") + ends("1") + ends("2");
  EXPECT_THAT(totals_of_runs(together), ElementsAre("2 20000"));
  EXPECT_THAT(notice_in(imported(together), "several-processes"), HasSubstr("2 processes"));
  const ScratchFolder folder;
  EXPECT_THAT(open_file(folder.write("log", ends("1") + ends("2"))).runs.at(1)->info.command,
              ElementsAre("./a", "2"));
}

TEST(XlaTrace, CountsEachKernelOnceAndTiesItToItsLaunch) {
  const Trace trace = imported(made_up("xla.json"));
  EXPECT_EQ(kernel_totals(trace), "1 41407");
  EXPECT_EQ(trace.work_of(0).bytes, 4096U);
  EXPECT_EQ(trace.names[trace.work_of(0).name], "Copy HtoD");
  EXPECT_THAT(trace.work_of(1).block, ElementsAre(256, 1, 1));
  EXPECT_EQ(trace.kind_of_call(trace.operations[1].call), ApiKind::launch);
  EXPECT_TRUE(waits(trace.kind_of_call(2)));
  EXPECT_EQ(trace.ranges.size(), 1U);
  EXPECT_EQ(trace.threads.at(0).name, "python");
}

TEST(Utf16, ReadsAsItsUtf8Does) {
  for (const char* name : {"ncu-details.csv", "nsys-stats.txt", "kineto.json"}) {
    std::string little = "\xFF\xFE", big = "\xFE\xFF";
    for (const char letter : replaced(made_up(name), "\n", "\r\n")) {
      little += {letter, 0};
      big += {0, letter};
    }
    EXPECT_EQ(kernel_totals(imported(little)), kernel_totals(imported(made_up(name)))) << name;
    EXPECT_EQ(kernel_totals(imported(big)), kernel_totals(imported(made_up(name)))) << name;
    EXPECT_THAT(refusal_of(little + "x"), HasSubstr("UTF-16"));
  }
}

TEST(BadNames, InAPyTorchTraceCostOnlyThemselves) {
  const std::string json = made_up("kineto.json");
  for (const char* bad : {"\xE9t\xE9", "a\nb", "it\"s", "\1", "end\\"}) {
    // The padding moves the name over the edge of a piece.
    for (const std::size_t padding : {0, (48 << 10) - 250, (64 << 10) - 290}) {
      const Trace trace = imported(replaced(replaced(json, "aten::mul", bad), "\"traceEvents\": [",
                                            "\"traceEvents\": [" + std::string(padding, ' ')));
      EXPECT_EQ(kernel_totals(trace), "1 41407");
      EXPECT_THAT(notice_in(trace, "mended-names"), HasSubstr("1 name"));
      EXPECT_EQ(trace.names[trace.ranges[0].name], "step \"]}\\");
    }
  }
}

TEST(BadNames, AreMendedOnALineOfTheirOwnAndInOtherProfilersTraces) {
  const std::string json =
      replaced(made_up("kineto.json"), R"(", "name": "aten::mul)", "\", \n    \"name\": \"a\tb");
  for (const std::string& bad : {json, replaced(made_up("xla.json"), "train", "tr\xE9in")}) {
    const Trace trace = imported(bad);
    EXPECT_EQ(kernel_totals(trace), "1 41407");
    EXPECT_THAT(notice_in(trace, "mended-names"), HasSubstr("1 name"));
  }
}

TEST(TrimmedExport, KeepsItsKernelsAndSaysWhatIsMissing) {
  const std::string sql = made_up("nsys.sql"), whole = kernel_totals(imported(database_from(sql)));
  for (const std::string column : {"gridX", "contextId", "deviceId", "streamId"}) {
    const Trace trace = imported(
        database_from(fmt::format("{}; ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP COLUMN {}", sql, column)));
    EXPECT_EQ(kernel_totals(trace), whole);
    EXPECT_THAT(notice_in(trace, "trimmed"), HasSubstr(column));
    EXPECT_EQ(trace.info.complete, column != "streamId") << "with no streams, no order of work is known";
  }
  const Trace trace = imported(database_from(
      sql + "; DELETE FROM StringIds WHERE id NOT IN (SELECT nameId FROM CUPTI_ACTIVITY_KIND_RUNTIME)"));
  EXPECT_EQ(kernel_totals(trace), whole);
  EXPECT_THAT(notice_in(trace, "trimmed"), HasSubstr("StringIds"));
}

}  // namespace
}  // namespace truelap::importers
