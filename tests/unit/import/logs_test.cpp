#include "core/import/text/decimal.h"
#include "tests/unit/import/importing.h"

namespace truelap::importers {
namespace {

using testing::ElementsAre;

TEST(Decimal, IsExactAndStrict) {
  const auto nanoseconds = [](std::string_view microseconds, char mark = '.') {
    const std::optional<Decimal> number = parse_decimal(microseconds, mark);
    return number ? number->integer(3) : std::nullopt;
  };
  EXPECT_EQ(nanoseconds("1707417525509335.001"), 1'707'417'525'509'335'001);
  EXPECT_EQ(nanoseconds("-1.5e-3"), -2);
  EXPECT_EQ(nanoseconds("1,234.5"), 1'234'500);
  EXPECT_EQ(nanoseconds("12,34,567"), 1'234'567'000);
  EXPECT_EQ(nanoseconds("1\u202F234,5", ','), 1'234'500);
  for (const char* wrong : {"", "-", ".", "1,5", "0,123", "1234,567", "1e", "1.2.3", "1e30", "12us"}) {
    EXPECT_EQ(nanoseconds(wrong), std::nullopt) << wrong;
  }
}

TEST(Logs, GiveEachLayoutsKernels) {
  for (const auto& [file, totals] : {std::pair{"ncu-details.csv", "2 1206398"},
                                     {"ncu-raw.csv", "2 1750000"},
                                     {"ncu-summary.csv", "14 35000"},
                                     {"ncu.txt", "5 6012050"},
                                     {"ncu-raw.txt", "1 2240000"},
                                     {"ncu-old-summary.txt", "4 39936"},
                                     {"nvprof-summary.log", "30 1500000000"},
                                     {"nvprof-old-summary.csv", "10 1250001"},
                                     {"nvprof-trace.log", "1 252380"},
                                     {"nvprof-counters.log", "4 NA"},
                                     {"nvprof-counter-trace.csv", "2 NA"}}) {
    const std::string text = made_up(file);
    const Trace trace = imported(text);
    EXPECT_EQ(kernel_totals(trace), totals) << file;
    EXPECT_TRUE(trace.info.complete) << file;
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
          "A title\n\n" + replaced(text, "\n", "\n\n")}) {
      EXPECT_EQ(imported(saved).summaries, trace.summaries) << file;
      EXPECT_EQ(kernel_totals(imported(saved)), totals) << file;
    }
  }
}

TEST(Logs, KeepMetricsInPlainUnitsWithTheirGpu) {
  const Trace details = imported(made_up("ncu-details.csv"));
  EXPECT_THAT(details.summaries[0].metrics,
              ElementsAre(Metric{"SM Frequency", "Hz", 1.25e9}, Metric{"Duration", "ns", 1'204'350},
                          Metric{"# SMs", "SM", 132}));
  EXPECT_EQ(details.summaries[1].metrics[1], (Metric{"Memory Throughput", "byte/s", 3.5e9}));
  EXPECT_EQ(details.devices[0].sm_count, 132);
  const Trace raw = imported(made_up("ncu-raw.csv"));
  EXPECT_THAT(raw.devices, ElementsAre(Device{.name = "Some GPU", .nominal_clock_hz = 1'410'000'000}));
  EXPECT_THAT(raw.works[0].grid, ElementsAre(40, 2, 1));
  EXPECT_THAT(imported(made_up("ncu.txt")).names,
              ElementsAre("void scale<(int)4>(float *, int)", "sum(float *)", "fill(float *)"));
  EXPECT_THAT(
      imported(made_up("nvprof-counters.log")).summaries[0].metrics,
      ElementsAre(Metric{"elapsed_cycles_sm", "cycle", 100.5},
                  Metric{"l2_read_throughput", "byte/s", 2.0 * (1 << 30)}, Metric{"l2_utilization", "", 3}));
}

TEST(Logs, TieATracedKernelToItsLaunch) {
  const Trace trace = imported(made_up("nvprof-trace.log"));
  EXPECT_EQ(trace.work_of(0).bytes, 4096U);
  EXPECT_EQ(trace.operations[1].start, Time{100'110us});
  EXPECT_EQ(trace.kind_of_call(trace.operations[1].call), ApiKind::launch);
  EXPECT_EQ(trace.names[trace.work_of(1).name], "scale(float*, int)");
}

TEST(Logs, AppendedToOneFileAllCount) {
  EXPECT_EQ(kernel_totals(imported(made_up("ncu-raw.csv") + made_up("ncu-raw.csv"))), "4 3500000");
  EXPECT_EQ(kernel_totals(imported(made_up("nvprof-trace.log") + made_up("nvprof-old-summary.csv"))),
            "1 252380");
}

TEST(Logs, SurviveWhatASpreadsheetAdds) {
  EXPECT_EQ(kernel_totals(imported(replaced(made_up("nvprof-old-summary.csv"), "Time(%)", "Time (%)"))),
            "10 1250001");
  EXPECT_EQ(kernel_totals(
                imported(replaced(made_up("nvprof-old-summary.csv"), "API calls:", "API calls:,,,,,,,note"))),
            "10 1250001");
  const std::string header = "ID,Kernel Name,Metric Name,Metric Unit,Metric Value\n";
  EXPECT_EQ(
      kernel_totals(imported(header + "0,k,Duration,us,1.50\n" + header + "0,k ,CPUs,,\"0,1\"\n,,,,\n")),
      "1 1500");
}

TEST(Logs, FollowTheFilesDecimalMarkOrSayThatItIsUnclear) {
  const std::string header = "id;kernel name;metric name;metric unit;metric value\n0;k;Duration;ns;229.440\n";
  EXPECT_EQ(kernel_totals(imported(header + "0;k;Occupancy;%;66,61\n")), "1 229440");
  EXPECT_EQ(kernel_totals(imported(header + "0;k;Occupancy;%;66.61\n")), "1 229");
  EXPECT_THAT(refusal_of(header), HasSubstr("line 2: Duration: nothing in the file tells"));
  EXPECT_THAT(refusal_of(header + "0;k;A;%;66,61\n0;k;B;%;1,024.5\n"),
              HasSubstr("line 4: the numbers 66,61 and 1,024.5"));
  EXPECT_EQ(kernel_totals(imported("Time(%)\tTime\tCalls\tName\n%\tms\t\t\n100\t1,250001\t10\tk(a, b)\n")),
            "10 1250001");
}

TEST(Logs, NameThePlaceAndCauseOfDamage) {
  const auto cut = [](const char* file, const char* at) {
    return made_up(file).substr(0, made_up(file).find(at));
  };
  EXPECT_THAT(refusal_of(cut("ncu-details.csv", "048")), HasSubstr("line 9: a quoted cell is never closed"));
  EXPECT_THAT(refusal_of(cut("ncu-raw.csv", ",\"1.50")), HasSubstr("line 4: the row stops after 6 of 10"));
  EXPECT_THAT(refusal_of(cut("ncu.txt", "    Elapsed")), HasSubstr("the table is never closed"));
  EXPECT_THAT(refusal_of(cut("nvprof-trace.log", "(256")), HasSubstr("line 5: the row stops"));
  EXPECT_FALSE(imported(cut("nvprof-summary.log", "    25.00%")).info.complete);
  EXPECT_THAT(refusal_of(replaced(made_up("ncu-raw.csv"), "msecond", "")), HasSubstr("has no unit"));
  EXPECT_THAT(refusal_of(replaced(made_up("ncu-raw.csv"), "0.25", "#####")),
              HasSubstr("line 3: gpu__time_duration.sum"));
  EXPECT_THAT(refusal_of("==ERROR== ERR_NVGPUCTRPERM\n"), HasSubstr("ERR_NVGPUCTRPERM"));
  EXPECT_THAT(imported(made_up("ncu-raw.csv") + "Done\n").notices.at(0).message, HasSubstr("from line 5"));
}

}  // namespace
}  // namespace truelap::importers
