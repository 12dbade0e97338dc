#include "core/analysis/numbers/output_numbers.h"

#include <cmath>
#include <unordered_map>

#include <algorithm>
#include <span>
#include "core/model/text.h"

namespace truelap::numbers {
namespace {

/// Enough to tell lines apart; a progress bar with no line ends would otherwise be one huge label.
constexpr std::size_t longest_label = 200;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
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

/// "8,412 tokens", but not the two cells of "n,128,256" or of a row with no space in it.
bool has_grouped_digits(std::string_view line, std::size_t at) {
  if (at == 0 ? line.find(' ') == line.npos
              : std::string_view(" \t(=:|").find(line[at - 1]) == std::string_view::npos)
    return false;
  const auto digits_at = [line](std::size_t from) {
    return std::min(line.size(), line.find_first_not_of("0123456789", from)) - from;
  };
  const auto comma_at = [line](std::size_t place) {
    return place + 1 < line.size() && line[place] == ',' && is_digit(line[place + 1]);
  };
  if (digits_at(at) > 3 || line[at] == '0' || !comma_at(at += digits_at(at))) return false;
  for (; comma_at(at); at += 4) {
    if (digits_at(at + 1) != 3) return false;
  }
  if (at < line.size() && line[at] == '.') at += 1 + digits_at(at + 1);
  return !comma_at(at);
}

/// Colours and cursor moves hold digits, and come between a number and its unit.
void blank_terminal_codes(std::string& text) {
  for (std::size_t at = 0; (at = text.find("\x1b[", at)) != text.npos;) {
    const std::size_t last = std::min(text.size() - 1, text.find_first_not_of("0123456789;?", at + 2));
    std::fill_n(text.begin() + static_cast<std::ptrdiff_t>(at), last - at + (text[last] != '\n'), ' ');
  }
}

/// Reads the digits at `at` and moves past them.
OutputNumber read_number(std::string_view line, std::size_t& at) {
  OutputNumber number{.offset = at, .is_integer = true};
  const auto letter = [&](std::size_t index) { return index < line.size() ? line[index] : '\0'; };
  int exponent = 0;
  const bool is_grouped = has_grouped_digits(line, at);
  const auto is_mark = [&] {
    return number.is_integer && (letter(at) == '.' || (is_grouped && letter(at) == ','));
  };
  for (; is_digit(letter(at)) || (is_mark() && is_digit(letter(at + 1))); ++at) {
    if (line[at] == ',') continue;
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
std::string scan_line(std::string_view line, const Heading& heading, OutputNumbers& result) {
  std::string blanked;
  std::size_t label_start = 0;
  std::uint32_t field = 0;
  for (std::size_t at = 0; at < line.size() && result.all.size() < most_output_numbers;) {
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
    const bool has_bracket = word_start > at && (line[word_start - 1] == '(' || line[word_start - 1] == '[');
    const std::string_view label = line.substr(label_start, number.offset - label_start);
    bool could_be_time = number.digits <= 19 && std::isnormal(static_cast<double>(number.step));
    if (!could_be_time) number.value = 0;
    if (number.unit) {
      if (!has_bracket) number.length = word_end - number.offset;
    } else {
      could_be_time &= !is_other_unit(word) && (word.empty() || word_start > at);
      number.unit = unit_in_label(label);
      std::size_t unit_length = 0;
      number.measure = measure_after(line.substr(word_start), unit_length);
      // In "ms=3 gflops=5", the word after a number is the next one's name.
      if (line.substr(word_start + unit_length).starts_with('=')) number.measure = {};
      if (number.measure.form != Form::plain && !has_bracket)
        number.length = word_start + unit_length - number.offset;
      // The label "tokens_per_s" ends in a unit of time too.
      if (const Measure labelled =
              number.measure.form == Form::plain ? measure_in_label(label) : number.measure;
          !number.unit || labelled.form == Form::rate || number.measure.form != Form::plain)
        number.measure = labelled;
      if (number.measure.form == Form::plain && !number.unit)
        number.measure = heading.measure_before(line.substr(at));
      if (number.measure.form != Form::plain) number.unit.reset();
    }
    label_start = std::max(at, number.offset + number.length);
    result.all.push_back(number);
    if (could_be_time && number.measure.form == Form::plain) result.numbers.push_back(number);
  }
  return blanked;
}

}  // namespace

std::string joined_output(const Trace& trace) {
  std::string text;
  for (const OutputChunk& chunk : trace.output) text += chunk.bytes;
  return text;
}

std::string text_of(const OutputNumbers& output, const OutputNumber& number) {
  std::string text = output.text.substr(number.offset, number.length);
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
             text.end());
  return text;
}

OutputNumbers scan_output(const Trace& trace) {
  OutputNumbers result{joined_output(trace)};
  blank_terminal_codes(result.text);
  const std::string_view output = result.text;
  std::unordered_map<std::string, std::uint32_t> line_ids;
  Heading heading;
  for (std::size_t start = 0; start < output.size() && !result.is_cut_short;) {
    const std::size_t end = std::min(output.size(), output.find_first_of("\r\n", start));
    const std::string_view text = output.substr(start, end - start);
    const std::size_t first = result.all.size(), first_time = result.numbers.size();
    std::string blanked = scan_line(text, heading, result);
    if (result.all.size() > first) {
      const auto [line, is_new] = line_ids.try_emplace(blanked, result.lines.size());
      if (is_new) result.lines.push_back(std::move(blanked));
      for (const std::span added :
           {std::span(result.all).subspan(first), std::span(result.numbers).subspan(first_time)}) {
        for (OutputNumber& number : added) {
          number.offset += start;
          number.line = line->second;
        }
      }
    } else if (std::ranges::any_of(text, [](char letter) { return letter > 0 && is_letter(letter); })) {
      heading = Heading(text);
    }
    result.is_cut_short = result.all.size() >= most_output_numbers;
    start = end + 1;
  }
  return result;
}

std::string_view unit_name(Duration unit) {
  return unit == 1s ? "s" : unit == 1ms ? "ms" : unit == 1us ? "µs" : "ns";
}

}  // namespace truelap::numbers
