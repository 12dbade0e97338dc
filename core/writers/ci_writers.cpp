// The document's cases, for CI systems.

#include <algorithm>
#include <ostream>

#include "core/model/text.h"
#include "core/writers/escape.h"
#include "core/writers/writers.h"

namespace truelap::writers {
namespace {

using document::Case;

/// The runner also obeys "##[command]" anywhere in a line that is not a command already, so all text goes
/// inside one.
std::string workflow_text(std::string_view text, bool is_property = false) {
  std::string result;
  for (const char letter : printable(text)) {
    if (letter == '%') {
      result += "%25";
    } else if (is_property && (letter == ':' || letter == ',')) {
      result += letter == ':' ? "%3A" : "%2C";
    } else {
      result += letter;
    }
  }
  return result;
}

/// XML allows no reference to these two, either.
std::string xml_text(std::string_view text) {
  std::string result = html_text(text);
  for (const char* forbidden : {"\uFFFE", "\uFFFF"}) {
    for (std::size_t at = 0; (at = result.find(forbidden, at)) != std::string::npos;)
      result.replace(at, 3, "\uFFFD");
  }
  return result;
}

}  // namespace

void write_github(std::ostream& out, const document::Document& document) {
  for (const Case& one : document.cases) {
    if (one.outcome != Case::failed && one.outcome != Case::in_doubt) continue;
    out << (one.outcome == Case::failed ? "::error " : "::warning ");
    if (!one.file.empty()) out << "file=" << workflow_text(one.file, true) << ",line=" << one.line << ',';
    out << "title=" << workflow_text(one.title, true) << "::";
    for (const std::string& line : one.text)
      out << (&line == one.text.data() ? "" : "%0A") << workflow_text(line);
    out << '\n';
  }
  out << "::notice title=Truelap::" << workflow_text(document.headline);
  for (const std::string& remark : document.remarks) out << "%0A" << workflow_text(remark);
  out << '\n';
}

void write_junit(std::ostream& out, const document::Document& document) {
  const auto count = [&](Case::Outcome outcome) {
    return std::ranges::count(document.cases, outcome, &Case::outcome);
  };
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"truelap\" tests=\""
      << document.cases.size() << "\" failures=\"" << count(Case::failed) << "\" errors=\""
      << count(Case::in_doubt) << "\" skipped=\"" << count(Case::suppressed) << "\">\n";
  for (const Case& one : document.cases) {
    out << R"(  <testcase classname="truelap" name=")" << xml_text(one.name) << '"';
    if (!one.file.empty()) out << " file=\"" << xml_text(one.file) << "\" line=\"" << one.line << '"';
    if (one.outcome == Case::passed) {
      out << "/>\n";
      continue;
    }
    const char* tag = one.outcome == Case::failed     ? "failure"
                      : one.outcome == Case::in_doubt ? "error"
                                                      : "skipped";
    out << "><" << tag << " message=\"" << xml_text(one.title) << "\">";
    for (const std::string& line : one.text) out << xml_text(line) << '\n';
    out << "</" << tag << "></testcase>\n";
  }
  out << "  <system-out>" << xml_text(document.headline);
  for (const std::string& remark : document.remarks) out << '\n' << xml_text(remark);
  out << "</system-out>\n</testsuite>\n</testsuites>\n";
}

}  // namespace truelap::writers
