#include "core/analysis/numbers/output_numbers.h"

#include <cctype>
#include <cmath>
#include <map>
#include <unordered_map>

#include "core/model/text.h"

namespace truelap::numbers {
namespace {

/// Enough to tell lines apart; a progress bar with no line ends would otherwise be one huge label.
constexpr std::size_t longest_label = 200;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}
bool is_letter(char letter) {
  return std::isalpha(static_cast<unsigned char>(letter)) != 0 || (letter & 0x80) != 0;
}

std::optional<Duration> time_unit(std::string_view spelling) {
  static const std::map<std::string, Duration, std::less<>> prefixes{
      {"", 1s},   {"m", 1ms},     {"milli", 1ms}, {"u", 1us},   {"µ", 1us},
      {"μ", 1us}, {"micro", 1us}, {"n", 1ns},     {"nano", 1ns}};
  const std::string word = lower_case(spelling);
  for (const std::string_view ending : {"seconds", "second", "secs", "sec", "s"}) {
    if (!word.ends_with(ending)) continue;
    const auto prefix = prefixes.find(std::string_view(word).substr(0, word.size() - ending.size()));
    if (prefix != prefixes.end()) return prefix->second;
  }
  return std::nullopt;
}

bool is_other_unit(std::string_view spelling) {
  const std::string word = lower_case(spelling);
  for (const std::string_view unit :
       {"b", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "bytes", "mhz", "ghz", "x", "cycles"}) {
    if (word == unit) return true;
  }
  return word.find("flop") != std::string::npos;
}

/// The unit in "time_ms=", "time (ms): " or "in seconds: ".
std::optional<Duration> unit_in_label(std::string_view label) {
  const std::size_t end = label.find_last_not_of(" \t:=)]\"'") + 1;
  std::size_t start = end;
  while (start > 0 && is_letter(label[start - 1])) --start;
  if (start > 0 && label[start - 1] == '/') return std::nullopt;
  return time_unit(label.substr(start, end - start));
}

/// Reads the digits at `at` and moves past them.
OutputNumber read_number(std::string_view line, std::size_t& at) {
  OutputNumber number{.offset = at, .is_integer = true};
  const auto letter = [&](std::size_t index) { return index < line.size() ? line[index] : '\0'; };
  int exponent = 0;
  for (; is_digit(letter(at)) || (number.is_integer && letter(at) == '.' && is_digit(letter(at + 1))); ++at) {
    if (line[at] == '.') {
      number.is_integer = false;
      continue;
    }
    number.value = number.value * 10 + (line[at] - '0');
    if (number.value > 0) ++number.digits;
    if (!number.is_integer) --exponent;
  }
  if ((letter(at) == 'e' || letter(at) == 'E') && (letter(at + 1) == '-' || letter(at + 1) == '+') &&
      is_digit(letter(at + 2))) {
    const int sign = line[at + 1] == '-' ? -1 : 1;
    int power = 0;
    for (at += 2; is_digit(letter(at)); ++at) power = std::min(999, power * 10 + (line[at] - '0'));
    exponent += sign * power;
    number.is_integer = false;
  }
  number.step = std::pow(10.0L, exponent);
  number.value *= number.step;
  number.length = at - number.offset;
  return number;
}

/// Returns the line with its numbers blanked.
std::string scan_line(std::string_view line, std::vector<OutputNumber>& numbers) {
  std::string blanked;
  std::size_t label_start = 0;
  std::uint32_t field = 0;
  for (std::size_t at = 0; at < line.size() && numbers.size() < most_output_numbers;) {
    const bool is_in_word =
        at > 0 && (is_letter(line[at - 1]) || line[at - 1] == '_' || is_digit(line[at - 1]));
    if (!is_digit(line[at]) || is_in_word) {
      // Padding varies with the width of a number.
      const bool is_padding = line[at] == ' ' && (blanked.empty() || blanked.back() == ' ');
      if (!is_padding && blanked.size() < longest_label) blanked += line[at];
      ++at;
      continue;
    }
    OutputNumber number = read_number(line, at);
    number.field = field++;
    if (blanked.size() < longest_label) blanked += '#';

    const std::size_t word_start = std::min(line.size(), line.find_first_not_of(" \t([", at));
    std::size_t word_end = word_start;
    while (word_end < line.size() && is_letter(line[word_end])) ++word_end;
    const std::string_view word = line.substr(word_start, word_end - word_start);
    number.unit = line.substr(word_end).starts_with('=') ? std::nullopt : time_unit(word);
    bool could_be_time = number.digits <= 19 && std::isnormal(static_cast<double>(number.step));
    if (number.unit) {
      if (line[word_start - 1] != '(' && line[word_start - 1] != '[')
        number.length = word_end - number.offset;
    } else {
      could_be_time &= !is_other_unit(word) && (word.empty() || word_start > at) &&
                       !line.substr(word_start).starts_with('%');
      number.unit = unit_in_label(line.substr(label_start, number.offset - label_start));
    }
    label_start = number.unit ? std::max(at, number.offset + number.length) : at;
    if (could_be_time) numbers.push_back(number);
  }
  return blanked;
}

}  // namespace

OutputNumbers scan_output(const Trace& trace) {
  OutputNumbers result;
  for (const OutputChunk& chunk : trace.output) result.text += chunk.bytes;
  const std::string_view output = result.text;
  std::unordered_map<std::string, std::uint32_t> line_ids;
  for (std::size_t start = 0; start < output.size() && !result.is_cut_short;) {
    const std::size_t end = std::min(output.size(), output.find_first_of("\r\n", start));
    const std::size_t first = result.numbers.size();
    std::string blanked = scan_line(output.substr(start, end - start), result.numbers);
    if (result.numbers.size() > first) {
      const auto [line, is_new] = line_ids.try_emplace(blanked, result.lines.size());
      if (is_new) result.lines.push_back(std::move(blanked));
      for (std::size_t index = first; index < result.numbers.size(); ++index) {
        result.numbers[index].offset += start;
        result.numbers[index].line = line->second;
      }
    }
    result.is_cut_short = result.numbers.size() >= most_output_numbers;
    start = end + 1;
  }
  return result;
}

std::string_view unit_name(Duration unit) {
  return unit == 1s ? "s" : unit == 1ms ? "ms" : unit == 1us ? "µs" : "ns";
}

}  // namespace truelap::numbers
