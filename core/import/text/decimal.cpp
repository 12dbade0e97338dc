#include "core/import/text/decimal.h"

#include <cmath>

#include "core/import/text/strings.h"

namespace truelap::importers {
namespace {

constexpr int most_digits = 30;

std::size_t group_separator_length(std::string_view text, char mark) {
  if (text.empty() || text[0] == mark) return 0;
  for (const std::string_view separator : {",", ".", "'", " ", "\u00A0", "\u202F", "\u2019"}) {
    if (text.starts_with(separator)) return separator.size();
  }
  return 0;
}

}  // namespace

std::optional<std::int64_t> Decimal::integer(int power) const {
  constexpr __int128 limit = __int128{1} << 62;
  __int128 size = digits < 0 ? -digits : digits;
  power += exponent;
  if (power < -most_digits) return 0;
  for (; power > 0 && size != 0 && size < limit; --power) size *= 10;
  if (power < 0) {
    __int128 divisor = 1;
    for (; power < 0; ++power) divisor *= 10;
    size = (size + divisor / 2) / divisor;
  }
  if (size >= limit) return std::nullopt;
  return static_cast<std::int64_t>(digits < 0 ? -size : size);
}

double Decimal::real(int power) const {
  // Dividing by an exact power of ten rounds once; multiplying by its inverse would round twice.
  const double scale = std::pow(10.0, std::abs(power + exponent));
  return power + exponent < 0 ? static_cast<double>(digits) / scale : static_cast<double>(digits) * scale;
}

std::optional<Decimal> parse_decimal(std::string_view text, char mark) {
  Decimal number;
  int significant = 0;
  const auto take_digits = [&](bool is_fraction) {
    std::size_t count = 0;
    for (; count < text.size() && is_digit(text[count]); ++count) {
      if (significant < most_digits) {
        number.digits = number.digits * 10 + (text[count] - '0');
        significant += number.digits != 0;
        number.exponent -= is_fraction;
      } else {
        number.exponent += !is_fraction;
      }
    }
    text.remove_prefix(count);
    return count;
  };
  const auto take = [&text](char letter) {
    const bool found = text.starts_with(letter);
    if (found) text.remove_prefix(1);
    return found;
  };

  constexpr std::size_t longest = 100;
  if (text.size() > longest) return std::nullopt;
  const bool is_negative = take('-');
  if (!is_negative) take('+');
  const std::size_t leading = take_digits(false);
  std::size_t last_group = 3;
  while (const std::size_t length = group_separator_length(text, mark)) {
    if (leading > 3 || number.digits == 0 || last_group < 2 || last_group > 3) return std::nullopt;
    text.remove_prefix(length);
    last_group = take_digits(false);
  }
  if (last_group != 3) return std::nullopt;
  if (leading + (take(mark) ? take_digits(true) : 0) == 0) return std::nullopt;
  if (take('e') || take('E')) {
    take('+');
    const std::optional<int> exponent = leading_integer<int>(text);
    if (!exponent || *exponent < -99 || *exponent > 99) return std::nullopt;
    number.exponent += *exponent;
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789", 1)));
  }
  if (!text.empty()) return std::nullopt;
  if (is_negative) number.digits = -number.digits;
  return number;
}

}  // namespace truelap::importers
