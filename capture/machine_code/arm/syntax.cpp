#include "capture/machine_code/arm/syntax.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdlib>
#include <optional>
#include <string>

namespace truelap::machine_code::arm {
namespace {

constexpr unsigned first_kept_general = 19, link_number = 30,
                   kept_generals = link_number - first_kept_general;
constexpr unsigned first_kept_vector = 8, kept_vectors = 8;

std::vector<std::string_view> split_operands(std::string_view text) {
  std::vector<std::string_view> words;
  int depth = 0;
  for (std::size_t start = 0, at = 0; !text.empty() && at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : ',';
    depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
    if (letter != ',' || depth > 0) continue;
    const std::size_t first = std::min(at, text.find_first_not_of(' ', start));
    if (first < at) words.push_back(text.substr(first, at - first));
    start = at + 1;
  }
  return words;
}

/// A real number gives its bits.
std::int64_t number_in(std::string_view text) {
  const std::string digits(text.substr(text.starts_with('#')));
  if (digits.find('.') != std::string::npos)
    return std::bit_cast<std::int64_t>(std::strtod(digits.c_str(), nullptr));
  return static_cast<std::int64_t>(
      std::strtoull(digits.c_str(), nullptr, digits.find('x') == digits.npos ? 10 : 16));
}

bool is_digit(char letter) {
  return std::isdigit(static_cast<unsigned char>(letter)) != 0;
}

Part vector_part(std::string_view word) {
  Part part{.is_vector = true};
  if (word.starts_with('{')) {
    part.listed = std::ranges::count(word, ',') + 1;
    word.remove_prefix(word.find_first_not_of("{ "));
  }
  part.number = std::strtoul(std::string(word.substr(1, 2)).c_str(), nullptr, 10) % 32;
  part.operand = Operand::of_register(vector_register(part.number));
  const auto has = [word](const char* text) { return word.find(text) != word.npos; };
  if (word[0] != 'v') {
    const std::size_t size = std::size_t{1} << std::string_view("bhsdq").find(word[0]);
    part.operand.size = std::min<std::size_t>(size, 8);
    part.lanes = size == 16 ? 2 : 1;
  } else if (has("[")) {
    part.is_element = true;
    part.lanes = has(".d") || (has(".s") && has("[0]"));
    part.operand.size = has(".d") ? 8 : 4;
    part.operand.base += has(".d") && has("[1]");
  } else {
    part.lanes = has(".2d") || has(".16b") ? 2 : has(".1d") || has(".8b") ? 1 : 0;
  }
  if (part.listed > 1) part.lanes = 0;
  return part;
}

std::optional<Part> plain_part(std::string_view word) {
  if (word[0] == '#' || is_digit(word[0])) return Part{Operand::of_number(number_in(word))};
  if (word == "sp" || word == "wsp") return Part{Operand::of_register(registers::stack)};
  if (word == "fp" || word == "lr")
    return Part{Operand::of_register(general_register(link_number - (word == "fp")))};
  const std::uint8_t size = word[0] == 'w' ? 4 : 8;
  if (word == "xzr" || word == "wzr") return Part{{.kind = Operand::Kind::number, .size = size}};
  if (word[0] == '{' && word.find('v') != word.npos) return vector_part(word);
  if (word.size() < 2 || !is_digit(word[1])) return std::nullopt;
  if (word[0] == 'x' || word[0] == 'w')
    return Part{Operand::of_register(general_register(number_in(word.substr(1))), size)};
  // SVE's registers overlay these.
  if (word[0] == 'z') return vector_part("v" + std::string(word.substr(1, 2)));
  return std::string_view("bhsdqv").find(word[0]) == word.npos ? std::nullopt
                                                               : std::optional(vector_part(word));
}

Part memory_part(std::string_view word) {
  const std::vector<Part> inner = parse_operands(word.substr(1, word.rfind(']') - 1));
  if (inner.empty() || inner.size() > 2 || inner.front().is_vector || inner.back().is_vector) return {};
  Part part{Operand::at(inner[0].operand.base)};
  part.writes_back = word.ends_with('!');
  if (inner.size() == 1) return part;
  part.operand.index = inner[1].operand.base;
  part.operand.number = inner[1].operand.number;
  part.modifier = inner[1].modifier;
  part.shift = inner[1].shift;
  return part;
}

}  // namespace

Register general_register(unsigned number) {
  if (number >= link_number) return registers::first_temporary - 1;
  return number >= first_kept_general ? registers::first_preserved + number - first_kept_general
                                      : registers::first_argument + number;
}

Register vector_register(unsigned number) {
  if (number - first_kept_vector < kept_vectors)
    return registers::first_preserved + kept_generals + 2 * (number - first_kept_vector);
  return registers::first_vector + 2 * (number < first_kept_vector ? number : number - kept_vectors);
}

Operand Part::lane(unsigned index) const {
  Operand one = operand;
  if (is_vector && !is_element) one.base += index;
  return one;
}

std::vector<Part> parse_operands(std::string_view text) {
  std::vector<Part> parts;
  for (const std::string_view word : split_operands(text)) {
    const std::string_view name = word.substr(0, word.find(' '));
    if (const std::optional<Part> part = word[0] == '[' ? memory_part(word) : plain_part(word)) {
      parts.push_back(*part);
    } else if (!parts.empty() && (name.size() == 3 || name.substr(1, 2) == "xt")) {
      parts.back().modifier = name;
      if (name != word) parts.back().shift = number_in(word.substr(name.size() + 1)) & 63;
    } else {
      parts.push_back({.modifier = word});
    }
  }
  return parts;
}

}  // namespace truelap::machine_code::arm
