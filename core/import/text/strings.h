#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace truelap::importers {

constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

constexpr std::string_view trimmed(std::string_view text, std::string_view blanks = " \t\r\n") {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

/// What follows the first `marker`; empty if there is none.
constexpr std::string_view after(std::string_view text, std::string_view marker) {
  const std::size_t place = text.find(marker);
  return place == std::string_view::npos ? std::string_view() : text.substr(place + marker.size());
}

inline std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  for (text = trimmed(text); !text.empty(); text = trimmed(after(text, " "))) {
    words.emplace_back(text.substr(0, text.find(' ')));
  }
  return words;
}

/// The integer that `text` starts with.
template <class Integer = std::int64_t>
std::optional<Integer> leading_integer(std::string_view text) {
  Integer value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return std::nullopt;
  return value;
}

}  // namespace truelap::importers
