#pragma once

// Numbers with units, as profilers print them and spreadsheets save them again.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/import/text/decimal.h"
#include "core/model/run_info.h"

namespace truelap::importers {

/// Reads the numbers of one file, whose decimal mark depends on the locale of whatever wrote it last. Show it
/// every number first, then read.
class NumberReader {
 public:
  /// `assumed` is the mark for a file in which no number settles it; without one, "1,234" is then an Error.
  explicit NumberReader(std::optional<char> assumed = std::nullopt) : assumed_(assumed) {}

  /// Throws Error if this number and an earlier one need different marks.
  void observe(std::string_view text);
  bool knows_mark() const { return mark_.has_value(); }
  /// Nothing if `text` is no number.
  std::optional<Decimal> read(std::string_view text) const;

  /// These throw Error if `text` is not what they read. With an empty `unit`, it is taken from the text's
  /// end.
  std::uint64_t count(std::string_view text) const;
  Duration duration(std::string_view text, std::string_view unit) const;

  /// Nothing if `text` is no number, such as "n/a" or "CachePreferNone".
  std::optional<Metric> metric(std::string_view name, std::string_view text, std::string_view unit) const;

 private:
  std::optional<char> assumed_;
  std::optional<char> mark_;
  std::string evidence_;
};

/// The three numbers of "(32, 32, 1)" or "(4 1 1)"; zeros for any other text.
std::array<std::uint32_t, 3> parse_dimensions(std::string_view text);

}  // namespace truelap::importers
