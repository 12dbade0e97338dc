#include "core/import/name_mender.h"

#include <simdjson.h>

#include <algorithm>

#include "core/model/text.h"

namespace truelap::importers {
namespace {

// The profiler writes each span as: "ph": "X", "cat": "...", "name": "...", "pid": ...
// In 2021 the name began a line.
constexpr std::string_view span_opening = R"("ph": "X", "cat": ")", name_opening = R"( "name": ")",
                           name_closing = R"(", "pid": )";
constexpr std::size_t longest_category = 60, longest_mended_name = 8 << 10;

}  // namespace

void NameMender::mend_name(std::string_view name, std::string& into) {
  static thread_local simdjson::dom::parser parser;
  if (parser.parse('"' + std::string(name) + '"').error() == simdjson::SUCCESS) return void(into += name);
  ++mended_;
  std::ranges::replace_copy_if(
      name, std::back_inserter(into),
      [](char letter) { return letter < ' ' || letter > '~' || letter == '"' || letter == '\\'; }, '?');
}

void NameMender::pass(std::string_view piece, std::string& into) {
  held_ += piece;
  // What is kept back is enough for any name that opens before it, and begins between two letters.
  constexpr std::size_t kept_back = 2 * longest_mended_name;
  const std::string_view text = held_;
  std::size_t end = piece.empty() ? text.size() : text.size() - std::min(text.size(), kept_back), done = 0;
  const auto copy_until = [&](std::size_t place) {
    const std::string_view part = text.substr(done, place - done);
    const bool is_valid = simdjson::validate_utf8(part);
    mended_ += !is_valid;
    is_valid ? into += part : into += valid_utf8(part);
    done = place;
  };
  for (std::size_t at = text.find(span_opening); at < end;
       at = text.find(span_opening, std::max(done, at + 1))) {
    const std::size_t offset = text.substr(at, span_opening.size() + longest_category).find(name_opening);
    if (offset == std::string_view::npos) continue;
    const std::size_t start = at + offset + name_opening.size();
    const std::string_view rest = text.substr(start, longest_mended_name);
    const std::size_t length = rest.find(name_closing);
    if (length == std::string_view::npos ||
        rest.substr(0, length).find(span_opening) != std::string_view::npos)
      continue;
    copy_until(start);
    mend_name(rest.substr(0, length), into);
    done += length;
  }
  for (int back = 0; back < 3 && done < end && end < text.size() && (text[end] & 0xC0) == 0x80; ++back) --end;
  copy_until(std::max(done, end));
  held_.erase(0, done);
}

}  // namespace truelap::importers
