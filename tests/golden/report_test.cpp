#include <gmock/gmock.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/sections/sections.h"
#include "core/wording/headline.h"
#include "core/writers/writers.h"
#include "tests/support/synthetic_program.h"

namespace truelap {
namespace {

using testing::HasSubstr;
using testing::Not;

report::Report report_of(SyntheticProgram& program) {
  return report::make_report({{std::move(program).finish()}});
}

nlohmann::json json_of(const report::Report& report) {
  std::stringstream text;
  writers::write_json(text, sections::report_document(report, {.reading_data = true}));
  return nlohmann::json::parse(text);
}

void time_a_launch(SyntheticProgram& program, const std::string& kernel) {
  program.read_clock(41);
  program.launch(2ms, SyntheticProgram::legacy, kernel);
  program.read_clock(45);
  program.sync();
}

TEST(JsonReport, HasTheKeysThatScriptsRelyOn) {
  SyntheticProgram program;
  for (int i = 0; i < 3; ++i) time_a_launch(program, "gemm");
  const nlohmann::json json = json_of(report_of(program));
  EXPECT_EQ(json["schema"], 1);
  EXPECT_EQ(json["summary"],
            R"({"kernels": 3, "kernel_ns": 6000000, "lost_records": 0, "complete": true})"_json);
  const nlohmann::json& stopwatch = json["stopwatches"].at(0);
  EXPECT_EQ(stopwatch["id"], "host:bench.cu:main:1");
  EXPECT_EQ(stopwatch["kind"], "host");
  EXPECT_EQ(stopwatch["count"], 3);
  EXPECT_EQ(stopwatch["verdict"], "wrong");
  EXPECT_EQ(stopwatch["start"]["file"], "/src/bench.cu");
  EXPECT_EQ(stopwatch["start"]["function"], "main");
  EXPECT_EQ(stopwatch["stop"]["line"], 45);
  EXPECT_EQ(stopwatch["findings"][0]["id"], "stopped-early");
  EXPECT_EQ(stopwatch["findings"][0]["basis"], "measured");
  EXPECT_EQ(stopwatch["findings"][0]["facts"], R"({"missed_ns": 2000000, "kernel": "gemm"})"_json);
  EXPECT_THAT(stopwatch["findings"][0]["fix"].get<std::string>(), HasSubstr("line 45"));
  EXPECT_EQ(stopwatch["readings"].at(2)["reading_ns"], 4337);
  EXPECT_EQ(stopwatch["readings"].at(2)["missed_ns"], 2000000);
  EXPECT_EQ(stopwatch["readings"].at(2)["terms"], R"({"host": 137, "launch": 4200})"_json);
}

TEST(JsonReport, WhatARunDidNotTraceIsNullAndNotZero) {
  SyntheticProgram program;
  time_a_launch(program, "gemm");
  program.draft().operations = {};
  program.draft().info.kind = RunKind::readings_only;
  const nlohmann::json json = json_of(report_of(program));
  EXPECT_TRUE(json["summary"]["kernel_ns"].is_null());
  EXPECT_EQ(json["stopwatches"].at(0)["verdict"], "unknown");
  EXPECT_TRUE(json["stopwatches"].at(0)["readings"].at(0)["missed_ns"].is_null());
}

TEST(Reports, KeepAHostileNameAsText) {
  SyntheticProgram program("a\033[2J.cu");
  program.draft().info.command = {"./bench", "\033]0;title\007\xff"};
  time_a_launch(program, "evil\033[31m\nWRONG");
  const report::Report report = report_of(program);
  std::ostringstream text;
  writers::write_text(text, sections::report_document(report));
  EXPECT_THAT(text.str(),
              testing::AllOf(HasSubstr("evil"), Not(HasSubstr("\033")), Not(HasSubstr("\nWRONG\n"))));
  EXPECT_EQ(json_of(report)["runs"][0]["kernels"][0]["name"], "evil\033[31m\nWRONG");
}

TEST(Reports, QuoteTheSamePrintedNumberInEveryFormat) {
  SyntheticProgram program;
  for (const Duration length : {9123us, 2345us, 1456us}) {
    const Duration start = program.read_clock(10);
    program.launch(length);
    program.sync();
    program.print(fmt::format("took {:.4f} ms\n", ns(program.read_clock(20) - start) / 1e6));
  }
  const report::Report report = report_of(program);
  std::ostringstream text, markdown, html;
  writers::write_text(text, sections::report_document(report));
  writers::write_markdown(markdown, sections::report_document(report, {sections::Depth::page}));
  writers::write_html(html, sections::report_document(report, {sections::Depth::charts}));
  for (const std::ostringstream* page : {&text, &markdown, &html})
    EXPECT_THAT(page->str(), testing::ContainsRegex("Printed [^ ]+2.356. ms[^ ]+ is reading 2 of 3"));
}

TEST(Headline, OfAnEmptyOrDamagedCaptureIsNeverClean) {
  SyntheticProgram empty;
  EXPECT_THAT(wording::headline_of(report_of(empty)), HasSubstr("Nothing to judge"));
  SyntheticProgram damaged;
  time_a_launch(damaged, "gemm");
  damaged.draft().gaps.push_back({.records = 7});
  const report::Report report = report_of(damaged);
  EXPECT_EQ(wording::headline_of(report), "The one stopwatch is unknown. The capture is incomplete.");
  EXPECT_EQ(report.summary.lost_records, 7U);
}

}  // namespace
}  // namespace truelap
