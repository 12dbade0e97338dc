#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/numbers/measure.h"
#include "core/model/trace.h"

namespace truelap::numbers {

/// A number in a program's output.
struct OutputNumber {
  std::size_t offset = 0;
  std::size_t length = 0;  ///< With a unit that follows it.
  long double value = 0;
  long double step = 1;  ///< The worth of its last digit.
  int digits = 0;        ///< Significant ones.
  bool is_integer = false;
  std::optional<Duration> unit;  ///< From the word after it, or from its label: "time (ms): 1.5".
  Measure measure;
  std::uint32_t line = 0;   ///< In `OutputNumbers::lines`.
  std::uint32_t field = 0;  ///< Which number of its line it is.
};

struct OutputNumbers {
  std::string text;  ///< The output, joined, with spaces in place of its terminal codes.
  std::vector<OutputNumber> all;
  std::vector<OutputNumber> numbers;  ///< Those that could be times.
  std::vector<std::string> lines;     ///< Each distinct line, with "#" for its numbers.
  bool is_cut_short = false;
};

/// Matching this many takes about a second.
constexpr std::size_t most_output_numbers = 200'000;

/// O(n). Reads no further than `most_output_numbers`.
OutputNumbers scan_output(const Trace& trace);

std::string joined_output(const Trace& trace);
/// As it was printed, with its unit.
std::string text_of(const OutputNumbers& output, const OutputNumber& number);

/// "ms" for a millisecond.
std::string_view unit_name(Duration unit);

}  // namespace truelap::numbers
