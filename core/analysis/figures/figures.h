#pragma once

// The numbers that get published: rates, ratios and the like, traced to the readings behind them.

#include "core/analysis/verdicts/verdicts.h"

namespace truelap::figures {

/// How a figure follows from the time `of`, and for a comparison the time `against`.
enum class Shape : std::uint8_t {
  scaled,    ///< constant * of
  rate,      ///< constant / of
  quotient,  ///< constant * of / against
  change,    ///< constant * |of - against| / against
};

std::string_view name_of(Shape shape);

/// What shows that a constant is the program's, and not just fitted.
enum class Support : std::uint8_t {
  none_needed,
  rows,  ///< It holds for several.
  number,
  bytes_copied,
  launches,
  threads,
  other_figure
};

std::string_view name_of(Support support);

/// Why a figure is not what the program meant.
enum class Flaw : std::uint8_t { none, missed_work, wrong_reading, backlog, first_call };

std::string_view name_of(Flaw flaw);

struct Figure {
  numbers::OutputNumber number;
  std::string text;   ///< With its unit if that follows it.
  std::string label;  ///< Its line with the numbers blanked.
  Shape shape = Shape::rate;
  double constant = 0;  ///< For times in nanoseconds.
  Support support = Support::none_needed;
  /// The series of each is a stopwatch.
  numbers::Formula of;
  std::optional<numbers::Formula> against;
  bool is_time = false;  ///< It is also among the printed numbers, and is here for its flaw.

  Flaw flaw = Flaw::none;
  std::optional<double> corrected;
  spans::StopwatchId stopwatch = 0;  ///< The one with the flaw, or else that of `of`.

  double value_at(double of_ns, double against_ns) const;
  /// Bytes or operations a second, if its unit says which.
  std::optional<double> per_second(numbers::Quantity quantity) const;
  bool rests_on_wrong_reading() const { return flaw == Flaw::missed_work || flaw == Flaw::wrong_reading; }
};

/// In order of the output. The work is bounded whatever its size.
std::vector<Figure> trace_figures(const verdicts::Verdicts& verdicts, const numbers::OutputNumbers& output,
                                  const std::vector<printed::PrintedNumber>& printed);

}  // namespace truelap::figures
