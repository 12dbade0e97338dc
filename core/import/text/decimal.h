#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace truelap::importers {

/// A number exactly as printed, up to 30 digits: epoch nanoseconds do not fit a double.
struct Decimal {
  __int128 digits = 0;
  int exponent = 0;

  /// The nearest integer to this times 10^power; nothing if that is beyond 2^62.
  std::optional<std::int64_t> integer(int power = 0) const;
  double real(int power = 0) const;
};

/// Reads all of "-1,234.5e3". `mark` is the decimal mark, '.' or ','. The other, an apostrophe or a space may
/// group the digits before it, in threes or as in India.
std::optional<Decimal> parse_decimal(std::string_view text, char mark = '.');

}  // namespace truelap::importers
