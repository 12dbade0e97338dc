#include "core/analysis/numbers/measure.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <string>

#include "core/model/text.h"

namespace truelap::numbers {
namespace {

constexpr std::string_view prefixes = "kmgtp";

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, std::ranges::find_if_not(text, is_letter) - text.begin());
  text.remove_prefix(word.size());
  return word;
}

/// A rate of "GB", "TFLOP" or "tokens".
Measure rate_of(std::string_view spelling, Duration per) {
  const std::string word = lower_case(spelling);
  for (std::size_t skipped = 0; skipped <= std::min<std::size_t>(2, word.size()); ++skipped) {
    if ((skipped > 0 && prefixes.find(word[0]) == prefixes.npos) || (skipped == 2 && word[1] != 'i')) break;
    const std::string_view unit = std::string_view(word).substr(skipped);
    // "Gb" may well be bits.
    const bool is_bytes =
        (unit == "b" && (spelling == word || spelling.ends_with('B'))) || unit == "byte" || unit == "bytes";
    const bool is_flops = unit == "flop" || unit == "flops";
    if (is_bytes || is_flops || unit == "op" || unit == "ops") {
      return {Form::rate,
              is_bytes   ? Quantity::bytes
              : is_flops ? Quantity::flops
                         : Quantity::items,
              skipped == 0 ? 0 : static_cast<int>(prefixes.find(word[0])) + 1, skipped == 2, per};
    }
  }
  return {.form = Form::rate, .per = per};
}

std::vector<std::string_view> cells_of(std::string_view line, char separator, std::size_t least_spaces) {
  const std::string mark(separator == ' ' ? least_spaces : 1, separator);
  std::vector<std::string_view> cells;
  while (!line.empty()) {
    const std::string_view cell = line.substr(0, line.find(mark));
    line.remove_prefix(std::min(line.size(), cell.size() + mark.size()));
    const std::size_t first = cell.find_first_not_of(' ');
    // A unit in brackets belongs to the name before it.
    if (first != cell.npos && separator == ' ' && (cell[first] == '(' || cell[first] == '[') &&
        !cells.empty())
      cells.pop_back();
    if (first != cell.npos) cells.push_back(cell);
  }
  return cells;
}

}  // namespace

bool is_letter(char letter) {
  return std::isalpha(static_cast<unsigned char>(letter)) != 0 || (letter & 0x80) != 0;
}

std::optional<Duration> time_unit(std::string_view spelling) {
  static const std::map<std::string, Duration, std::less<>> fractions{
      {"", 1s},   {"m", 1ms},     {"milli", 1ms}, {"u", 1us},   {"µ", 1us},
      {"μ", 1us}, {"micro", 1us}, {"n", 1ns},     {"nano", 1ns}};
  const std::string word = lower_case(spelling);
  for (const std::string_view ending : {"seconds", "second", "secs", "sec", "s"}) {
    if (!word.ends_with(ending)) continue;
    const auto prefix = fractions.find(std::string_view(word).substr(0, word.size() - ending.size()));
    if (prefix != fractions.end()) return prefix->second;
  }
  return std::nullopt;
}

Measure measure_after(std::string_view text, std::size_t& length) {
  std::string_view rest = text;
  const std::string_view spelling = take_word(rest);
  const std::string word = lower_case(spelling);
  length = word.empty() ? 1 : word.size();
  if (text.starts_with('%')) return {Form::percentage};
  if (word == "x" || word == "×" || word == "times") return {Form::ratio};
  for (const std::string_view link : {"/", " / ", " per ", " a ", "_per_"}) {
    if (word.empty() || !rest.starts_with(link)) continue;
    std::string_view after = rest.substr(link.size());
    if (const std::optional<Duration> per = time_unit(take_word(after))) {
      length = text.size() - after.size();
      return rate_of(spelling, *per);
    }
  }
  if (word == "fps" || word == "qps" || word == "tps") return {Form::rate};
  if (word.size() > 2 && word.size() <= 5 && word.ends_with("bps"))
    return rate_of(spelling.substr(0, word.size() - 2), 1s);
  if (word.size() <= 6 && (word.ends_with("flops") || word == "tops" || word == "gops"))
    return rate_of(spelling, 1s);
  length = 0;
  return {};
}

Measure measure_in_label(std::string_view label) {
  constexpr std::size_t longest_label = 48;
  label = label.substr(0, label.find_last_not_of(" \t:=)]\"'") + 1);
  label.remove_prefix(label.size() - std::min(label.size(), longest_label));
  for (std::size_t at = 0; at < label.size(); ++at) {
    if (!is_letter(label[at]) || (at > 0 && is_letter(label[at - 1]))) continue;
    std::size_t length = 0;
    const Measure measure = measure_after(label.substr(at), length);
    if (measure.form == Form::rate && at + length == label.size()) return measure;
  }
  const std::string words = " " + lower_case(label);
  const auto says = [&words](const char* word) { return words.find(word) != words.npos; };
  const bool is_ratio = std::ranges::any_of(
      std::array{"speedup", "speed-up", "speed up", "speed_up", " ratio", "slowdown"}, says);
  return {is_ratio ? Form::ratio : Form::plain};
}

Heading::Heading(std::string_view line) {
  constexpr std::size_t longest_heading = 1000;
  if (line.size() > longest_heading) return;
  if (const std::size_t mark = line.find_first_of(",;\t|"); mark != line.npos) separator_ = line[mark];
  std::vector<std::string_view> cells = cells_of(line, separator_, 2);
  if (cells.size() < 2) cells = cells_of(line, separator_, 1);
  for (const std::string_view cell : cells) columns_.push_back(measure_in_label(cell));
  if (cells.size() < 2 ||
      std::ranges::all_of(columns_, [](const Measure& one) { return one.form == Form::plain; }))
    columns_.clear();
}

Measure Heading::measure_before(std::string_view rest) const {
  constexpr std::size_t longest_row = 1000;
  if (columns_.empty() || rest.size() > longest_row) return {};
  const std::size_t to_the_right = cells_of(rest, separator_, 1).size();
  return to_the_right < columns_.size() ? columns_[columns_.size() - 1 - to_the_right] : Measure{};
}

}  // namespace truelap::numbers
