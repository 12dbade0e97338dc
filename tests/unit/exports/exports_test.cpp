#include "core/report/redact.h"
#include "core/sections/sections.h"
#include "core/store/capture_file.h"
#include "core/store/database.h"
#include "core/writers/escape.h"
#include "core/writers/writers.h"
#include "tests/support/scratch_folder.h"
#include "tests/unit/exports/hostile_run.h"

namespace truelap {
namespace {

template <class Write>
std::string written_by(Write write, const report::Report& report, bool readings = false) {
  std::ostringstream out;
  write(out, sections::report_document(report, {sections::Depth::charts, readings, readings}));
  return out.str();
}

TEST(Exports, KeepNamesAsText) {
  const report::Report report = report::make_report(hostile_capture());
  const std::string html = written_by(writers::write_html, report);
  EXPECT_THAT(html, HasSubstr("&lt;script&gt;alert(&quot;&#39;&quot;)"));
  for (const char* outside : {"<script", "://", "src=", "href="}) EXPECT_THAT(html, Not(HasSubstr(outside)));
  EXPECT_THAT(html, HasSubstr("url(#hatch)"));
  EXPECT_THAT(written_by(writers::write_markdown, report),
              HasSubstr(R"x(| \=1+1 \<script\>alert("'")\</script\> \| \!\[x\](y), |)x"));
  EXPECT_THAT(written_by(writers::write_csv, report),
              HasSubstr(R"x(1,kernel,,"'=1+1 <script>alert(""'"")</script> | ![x](y),",)x"));
  EXPECT_EQ(writers::csv_cell("-12"), "-12");
  EXPECT_EQ(writers::csv_cell("-1+2"), "'-1+2");
  EXPECT_EQ(writers::csv_cell(" @a"), "' @a");
}

TEST(Exports, CsvListsReadingsOnRequest) {
  const report::Report report = report::make_report(hostile_capture());
  const Reading last = report.runs[0].analysis.readings[2];
  const std::string row = ",1,wrong," + std::to_string(ns(last.window.start)) + "," +
                          std::to_string(ns(last.value)) + ",2000000,2000000,";
  EXPECT_THAT(written_by(writers::write_csv, report, true), HasSubstr(row));
  EXPECT_THAT(written_by(writers::write_csv, report), Not(HasSubstr(",reading,")));
}

TEST(Exports, SqliteHoldsKernelsAndLedgersThatSum) {
  const ScratchFolder folder;
  exports::export_sqlite(folder / "out", report::make_report(hostile_capture()));
  const store::Database database = store::Database::open_untrusted(folder / "out");
  std::string terms = "0";
  for (const TermInfo& term : all_terms) terms.append("+").append(term.name).append("_ns");
  EXPECT_EQ(
      database.integer("SELECT count(*) FROM readings WHERE verdict = 'wrong' AND reading_ns = " + terms), 3);
  store::Statement kernels = database.prepare(
      "SELECT sum(end_ns - start_ns) FROM operations JOIN works ON works.id = work WHERE name = ?");
  ASSERT_TRUE(kernels.bind(hostile_name).step());
  EXPECT_EQ(kernels[0].integer(), 6'000'000);
  EXPECT_EQ(database.integer("SELECT sm_mhz FROM conditions WHERE milliwatts IS NULL"), 1980);
}

TEST(Exports, WhatIsUnavailableIsNotZero) {
  Trace trace = *hostile_capture().runs[0];
  trace.info.kind = RunKind::readings_only;
  trace.operations = {};
  const report::Report report = report::make_report({{std::make_shared<Trace>(trace)}});
  const ScratchFolder folder;
  exports::export_sqlite(folder / "out", report);
  EXPECT_EQ(store::Database::open_untrusted(folder / "out")
                .integer("SELECT count(*) FROM readings WHERE coalesce(missed_ns, kernels_ns) IS NULL"),
            3);
  EXPECT_THAT(written_by(writers::write_markdown, report), HasSubstr("| unavailable | unavailable |"));
}

TEST(Redaction, LeavesNoSecretInAnyFormatAndKeepsTheVerdict) {
  const ScratchFolder folder;
  const auto every_format = [&folder](const Capture& capture) {
    const report::Report report = report::make_report(capture);
    store::save_capture(capture, folder / "capture");
    exports::export_sqlite(folder / "tables", report);
    std::ostringstream perfetto;
    exports::write_perfetto(perfetto, report);
    // A capture's stacks are compressed, so they are searched as they read back.
    std::string stacks;
    const Capture saved = store::load_capture(folder / "capture");
    for (const Frame& frame : saved.runs.at(0)->frames) stacks += frame.function + frame.file + frame.module;
    std::vector<bool> leaks;
    for (const std::string& text : {contents_of(folder / "capture"), stacks, contents_of(folder / "tables"),
                                    written_by(writers::write_html, report), perfetto.str()})
      leaks.push_back(text.find("secret") != std::string::npos);
    return leaks;
  };
  EXPECT_EQ(every_format(hostile_capture()), std::vector(5, true));
  const Capture clean = report::redacted(hostile_capture());
  EXPECT_EQ(every_format(clean), std::vector(5, false));
  const Stopwatch stopwatch = report::make_report(clean).runs[0].analysis.stopwatches.at(0);
  EXPECT_EQ(stopwatch.place, "bench.cu:10-12");
  EXPECT_EQ(stopwatch.verdict, Verdict::wrong);
  EXPECT_THAT(clean.runs[0]->names, testing::Contains("load data.bin"));
}

}  // namespace
}  // namespace truelap
