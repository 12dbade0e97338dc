#pragma once

#include "core/analysis/printed/printed_numbers.h"

namespace truelap::printed {

/// How the program's output presents one stopwatch.
struct Quote {
  std::string caption;    ///< The words in front of its number: "Kernel time". Empty if none is known.
  std::string zero;       ///< A time that was printed as 0 and can only be this stopwatch's: "0 s".
  Duration last_digit{};  ///< What the last digit of `zero` is worth.
};

/// One for each stopwatch. A number with too few digits to be traced still counts if it agrees with one
/// alone.
std::vector<Quote> quotes_of(const spans::Spans& spans, const numbers::OutputNumbers& output,
                             const std::vector<PrintedNumber>& printed);

/// The words in front of `offset` on its line, or on the one `lines_up` above, as far as the first decimal.
std::string caption_at(std::string_view output, std::size_t offset, int lines_up = 0);

}  // namespace truelap::printed
