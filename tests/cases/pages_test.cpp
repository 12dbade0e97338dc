#include <gmock/gmock.h>

#include <sstream>

#include "core/import/open_file.h"
#include "core/sections/sections.h"
#include "core/writers/writers.h"
#include "tests/support/large_traces.h"

namespace truelap {
namespace {

std::string whole_report_of(std::shared_ptr<const Trace> trace) {
  const report::Report report = report::make_report({{std::move(trace)}});
  std::ostringstream text;
  writers::write_json(text, sections::report_document(report, {.reading_data = true}));
  if (report.profile)
    writers::write_json(text, sections::profile_document(report.runs[0].trace(), *report.profile));
  return text.str();
}

TEST(CaseInPages, EachHasTheReportThatItHasInPlainColumns) {
  int cases = 0;
  for (const auto& file : std::filesystem::directory_iterator(TRUELAP_SOURCE "/tests/cases/captures")) {
    const std::shared_ptr<const Trace> trace = importers::open_file(file.path()).runs.at(0);
    EXPECT_TRUE(whole_report_of(in_pages(*trace, 4)) == whole_report_of(trace)) << file.path();
    ++cases;
  }
  EXPECT_GT(cases, 40);
}

}  // namespace
}  // namespace truelap
