#pragma once

// Names and output come from other people's programs, and must stay text in every format.

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace truelap::writers {

/// Quoted where RFC 4180 needs it. Text that a spreadsheet would run as a formula gets an apostrophe first.
std::string csv_cell(std::string_view text);
void write_csv_row(std::ostream& out, const std::vector<std::string>& cells);

/// For a paragraph, heading or table cell of GitHub's Markdown.
std::string markdown_text(std::string_view text);

/// For an element's content or a quoted attribute.
std::string html_text(std::string_view text);

}  // namespace truelap::writers
