#include "core/analysis/blame/citation.h"

#include <set>

namespace truelap::blame {
namespace {

const std::string* text_of(const Trace& trace, const std::string& path, std::uint32_t number) {
  const auto found = std::ranges::find_if(
      trace.source_lines, [&](const SourceLine& line) { return line.number == number && line.path == path; });
  return found == trace.source_lines.end() ? nullptr : &found->text;
}

bool is_statement(std::string_view text) {
  return text.find_first_not_of("{} ") != text.npos && !text.starts_with("//") && !text.starts_with('#');
}

/// The one line of C++ that runs between two others, or 0. If the second is not below the first, a loop goes
/// round.
std::uint32_t only_line_between(const Trace& trace, const std::string& path, std::uint32_t first,
                                std::uint32_t second) {
  std::set<std::uint32_t> statements;
  const bool goes_round = second <= first;
  for (const int step : {1, -1}) {
    for (std::uint32_t line = (step > 0 ? first : second) + step;
         goes_round || (first < line && line < second); line += step) {
      const std::string* text = text_of(trace, path, line);
      if (text == nullptr) return 0;
      if (goes_round && (step > 0 ? text->starts_with('}') : text->ends_with('{'))) {
        // Any other block hides what runs beyond it.
        if (step < 0 && !text->starts_with("for") && !text->starts_with("while") && !text->starts_with("do"))
          return 0;
        // Its own bracket aside, a loop's head runs something only if it has a call.
        if (step < 0 && std::ranges::count(*text, '(') > 1) statements.insert(line);
        break;
      }
      if (is_statement(*text)) statements.insert(line);
    }
  }
  // With no call in it, the time more likely goes to something unwritten, such as a destructor.
  if (statements.size() != 1 || text_of(trace, path, *statements.begin())->find('(') == std::string::npos)
    return 0;
  return *statements.begin();
}

}  // namespace

Citation cite(const spans::Spans& spans, Place place) {
  if (place.line == no_id) return {};
  const Trace& trace = spans.trace();
  spans::Location at = spans.sites->location_of(place.line);
  Citation citation;
  if (place.after != no_id) {
    const spans::Location after = spans.sites->location_of(place.after);
    const bool is_one_function = after.file == at.file && after.function == at.function &&
                                 trace.frames[place.line].kind == FrameKind::native;
    const std::uint32_t only = is_one_function ? only_line_between(trace, at.file, after.line, at.line) : 0;
    if (only == 0) return {at, after};
    at.line = only;
    citation.is_inferred = true;
  }
  if (const std::string* text = text_of(trace, at.file, at.line)) citation.source = *text;
  citation.at = std::move(at);
  return citation;
}

}  // namespace truelap::blame
