#pragma once

#include <unordered_map>

#include "core/analysis/figures/figures.h"
#include "core/analysis/numbers/layouts.h"

namespace truelap::figures {

using numbers::Formula;
using numbers::OutputNumber;

/// The values that a quantity may have, given the digits printed.
struct Bounds {
  double low = 0;
  double high = 0;

  double middle() const { return (low + high) / 2; }
  double relative_width() const { return (high - low) / high; }
  bool holds(double value) const { return low <= value && value <= high; }
};

/// Of the constant that makes `number` of the time, in the shape `rate` or `scaled`.
Bounds constant_for(const OutputNumber& number, const Formula& time, Shape shape);

/// What the GPU did in one reading.
struct Load {
  double bytes_copied = 0;
  double launches = 0;
  double threads = 0;
};

/// What the ways of finding figures share. A number is named by its place in `OutputNumbers::all`.
class Search {
 public:
  Search(const ledgers::Ledgers& ledgers, const numbers::OutputNumbers& output,
         const std::vector<printed::PrintedNumber>& printed);

  const numbers::OutputNumbers& output() const { return output_; }
  const OutputNumber& number(std::uint32_t index) const { return output_.all[index]; }
  std::span<const numbers::Series> series() const { return series_; }
  const std::vector<bool>& taken() const { return taken_; }
  /// The numbers of its line are those in [first, end).
  std::pair<std::uint32_t, std::uint32_t> line_of(std::uint32_t index) const;
  /// The times that were traced, by number.
  const std::map<std::uint32_t, Formula>& times() const { return times_; }
  /// What a program is likeliest to work out of each stopwatch.
  const std::vector<Formula>& plain_formulas() const { return plain_; }
  /// For as much work as the formula's time stands for.
  Load load_of(const Formula& formula);

  /// False once the search has taken as long as it may.
  bool spend(std::size_t steps = 1) { return (spent_ += steps) < most_steps; }
  void add(std::uint32_t index, Figure figure);
  const std::vector<Figure>& found() const { return found_; }

 private:
  /// About half a second.
  static constexpr std::size_t most_steps = 10'000'000;

  const spans::Spans& spans_;
  const numbers::OutputNumbers& output_;
  std::vector<numbers::Series> series_;
  std::vector<bool> taken_;
  std::map<std::uint32_t, Formula> times_;
  std::vector<Formula> plain_;
  std::unordered_map<spans::ReadingId, Load> loads_;
  std::size_t spent_ = 0;
  std::vector<Figure> found_;
};

/// Columns whose rows all give one constant.
void find_columns(Search& search);
/// Single numbers whose constant the capture or the output bears out.
void find_supported(Search& search);
/// Ratios and percentages of two times.
void find_comparisons(Search& search);

}  // namespace truelap::figures
