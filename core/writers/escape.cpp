#include "core/writers/escape.h"

#include <charconv>
#include <ostream>

#include "core/model/text.h"

namespace truelap::writers {

std::string csv_cell(std::string_view text) {
  double number = 0;
  const char* const end = text.data() + text.size();
  const bool is_number = std::from_chars(text.data(), end, number).ptr == end;
  const std::size_t first = text.find_first_not_of(' ');
  const bool is_formula =
      !is_number && first != std::string_view::npos && text.find_first_of("=+-@") == first;
  std::string cell = (is_formula ? "'" : "") + printable(text);
  // Spreadsheets in many locales split at semicolons.
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

void write_csv_row(std::ostream& out, const std::vector<std::string>& cells) {
  for (std::size_t index = 0; index < cells.size(); ++index)
    out << (index > 0 ? "," : "") << csv_cell(cells[index]);
  out << '\n';
}

std::string markdown_text(std::string_view text) {
  std::string result;
  const std::string plain = printable(text);
  const auto is_alphanumeric = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  for (std::size_t index = 0; index < plain.size(); ++index) {
    const char letter = plain[index];
    // Inside a word, an underscore means nothing.
    if (letter == '_' && index > 0 && is_alphanumeric(plain[index - 1]) &&
        is_alphanumeric(plain[index + 1])) {
      result += letter;
      continue;
    }
    const bool starts_block = result.empty() && (letter == '-' || letter == '+' || letter == '=');
    if (starts_block || std::string_view("\\`*_[]<>|#~&$@!").find(letter) != std::string_view::npos)
      result += '\\';
    result += letter;
  }
  return result;
}

std::string html_text(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      case '\'': result += "&#39;"; break;
      default: result += letter;
    }
  }
  return result;
}

}  // namespace truelap::writers
