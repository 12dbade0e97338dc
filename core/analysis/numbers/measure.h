#pragma once

// What the words round a printed number say that it measures.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/time.h"

namespace truelap::numbers {

enum class Form : std::uint8_t { plain, rate, ratio, percentage };
enum class Quantity : std::uint8_t { items, bytes, flops };

struct Measure {
  Form form = Form::plain;
  // Of a rate:
  Quantity quantity = Quantity::items;
  int thousands = 0;  ///< 3 for GB/s.
  bool is_binary = false;
  Duration per = 1s;
};

bool is_letter(char letter);

/// "ms", "seconds".
std::optional<Duration> time_unit(std::string_view spelling);

/// From the start of what follows a number: "GB/s", "tokens per second", "x". Sets `length` to that of the
/// unit.
Measure measure_after(std::string_view text, std::size_t& length);
/// From the end of what precedes it: "Bandwidth (GB/s): ", "tokens_per_s=", "speed-up over the original: ".
Measure measure_in_label(std::string_view label);

/// The head of a table or of CSV.
class Heading {
 public:
  Heading() = default;
  explicit Heading(std::string_view line);
  /// Of the column of a number that `rest` follows on its row. Rows may have an index, so they count from the
  /// right.
  Measure measure_before(std::string_view rest) const;

 private:
  char separator_ = ' ';
  std::vector<Measure> columns_;  ///< Empty if none is a rate or a ratio.
};

}  // namespace truelap::numbers
