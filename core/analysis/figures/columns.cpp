// A constant that is fitted to the first row of a column predicts all the others.

#include <cmath>
#include <functional>

#include "core/analysis/figures/search.h"

namespace truelap::figures {
namespace {

using numbers::Column;

/// Of a false match in one column.
constexpr double column_risk = 0.0005;

using TimeOfRow = std::function<std::optional<Formula>(std::size_t row)>;
/// How much work a row has, in any unit. It is asked for only once the row's time is known.
using SizeOfRow = std::function<double(std::size_t row, const Formula& time)>;

struct Fit {
  double chance = 1;
  std::vector<Figure> rows;
};

class ColumnFitter {
 public:
  ColumnFitter(Search& search, const Column& column) : search_(search), column_(column) {
    sizes_.emplace_back([](std::size_t, const Formula&) { return 1.0; });
    // A column of whole numbers with no unit is more likely the size itself.
    const OutputNumber& top = search.number(column.front());
    const bool may_have_sizes = !top.is_integer || top.unit || top.measure.form == numbers::Form::rate;
    for (double Load::*part : {&Load::bytes_copied, &Load::threads})
      if (may_have_sizes)
        sizes_.emplace_back(
            [&search, part](std::size_t, const Formula& time) { return search.load_of(time).*part; });
    const auto [first, end] = search.line_of(column.front());
    for (std::uint32_t other = first; other < end; ++other) {
      const std::int64_t step = std::int64_t{other} - column.front();
      const auto beside = [this, step](std::size_t row) { return number_beside(row, step); };
      if (step != 0 && search.times().contains(other)) {
        times_.emplace_back([&search, beside](std::size_t row) {
          const auto found = search.times().find(beside(row));
          return found == search.times().end() ? std::nullopt : std::optional(found->second);
        });
      }
      if (step == 0 || !may_have_sizes || !search.number(other).is_integer ||
          search.number(other).value == search.number(beside(column.size() - 1)).value)
        continue;
      // A vector's length, a matrix's side for its size, and the same for its product.
      for (const int power : {1, 2, 3}) {
        sizes_.emplace_back([&search, beside, power](std::size_t row, const Formula&) {
          return std::pow(static_cast<double>(search.number(beside(row)).value), power);
        });
      }
    }
  }

  /// Its rows, if one stopwatch explains them and no other does.
  std::vector<Figure> fit(const std::vector<numbers::Layout>& layouts) {
    // A time on the same line is by far the likeliest, so it is not held to the number of layouts.
    std::vector<Figure> rows = best_of(times_, true);
    if (!rows.empty()) return rows;
    std::vector<TimeOfRow> laid_out;
    for (const numbers::Layout& layout : layouts) {
      if (layout.first_row > 0) continue;
      laid_out.emplace_back([this, &layout](std::size_t row) {
        const bool is_summed =
            layout.statistic == numbers::Statistic::mean || layout.statistic == numbers::Statistic::sum;
        search_.spend(
            row == 0 || is_summed || layout.statistic == numbers::Statistic::reading ? 0 : layout.stride / 4);
        return row == 0 ? layout.opening : layout.at(search_.series(), row);
      });
    }
    return best_of(laid_out, false);
  }

 private:
  std::uint32_t number_beside(std::size_t row, std::int64_t step) const {
    return static_cast<std::uint32_t>(
        std::clamp<std::int64_t>(column_[row] + step, 0, std::ssize(search_.output().all) - 1));
  }

  std::vector<Shape> shapes() const {
    const OutputNumber& first = search_.number(column_.front());
    if (first.measure.form == numbers::Form::rate) return {Shape::rate};
    if (first.unit) return {Shape::scaled};
    // Whole numbers that grow with a time are sizes and counters, which cause it and do not follow from it.
    return first.is_integer ? std::vector{Shape::rate} : std::vector{Shape::rate, Shape::scaled};
  }

  std::vector<Figure> best_of(const std::vector<TimeOfRow>& times, bool are_printed) {
    const std::vector<Shape> tried = shapes();
    const auto trials = static_cast<double>(times.size() * tried.size() * sizes_.size());
    std::vector<Figure> best;
    for (const TimeOfRow& time_of : times) {
      for (const Shape shape : tried) {
        for (const SizeOfRow& size_of : sizes_) {
          Fit found = try_to_fit(time_of, shape, size_of);
          if (found.chance * trials > column_risk) continue;
          if (!best.empty() && !are_printed && best.front().of.series != found.rows.front().of.series)
            return {};
          if (best.empty()) best = std::move(found.rows);
        }
      }
    }
    return best;
  }

  Fit try_to_fit(const TimeOfRow& time_of, Shape shape, const SizeOfRow& size_of) {
    Fit fit;
    Bounds common{0, HUGE_VAL};
    double value_before = 0, time_before = 0;
    for (std::size_t row = 0; row < column_.size(); ++row) {
      const OutputNumber& number = search_.number(column_[row]);
      const std::optional<Formula> time = search_.spend() ? time_of(row) : std::nullopt;
      const double size = time && time->nanoseconds > 0 ? size_of(row, *time) : 0;
      if (!time || !(size > 0)) return {};
      const double factor = shape == Shape::rate ? size : 1 / size;
      const Bounds own = constant_for(number, *time, shape);
      const double width = own.relative_width() + (row > 0 ? common.relative_width() : 0);
      common = {std::max(common.low, own.low / factor), std::min(common.high, own.high / factor)};
      if (common.low > common.high) return {};
      // A row adds evidence only as far as both it and its time differ from the row before.
      const auto value = static_cast<double>(number.value);
      const double room = row == 0 ? 0
                                   : std::min(std::abs(std::log(value / value_before)),
                                              std::abs(std::log(time->nanoseconds / time_before)));
      if (room > width) fit.chance *= width / room;
      value_before = value;
      time_before = time->nanoseconds;

      fit.rows.push_back({.shape = shape, .constant = factor, .support = Support::rows, .of = *time});
    }
    for (Figure& figure : fit.rows) figure.constant *= common.middle();
    return fit;
  }

  Search& search_;
  const Column& column_;
  std::vector<TimeOfRow> times_;
  std::vector<SizeOfRow> sizes_;
};

}  // namespace

void find_columns(Search& search) {
  std::map<std::size_t, std::vector<numbers::Layout>> layouts;
  for (const int words : numbers::words_that_count) {
    for (const Column& column : columns_of(search.output(), search.output().all, search.taken(), words)) {
      const numbers::Form form = search.number(column.front()).measure.form;
      if (form == numbers::Form::percentage || !search.spend(search.series().size())) continue;
      const auto [known, is_new] = layouts.try_emplace(column.size());
      if (is_new) known->second = numbers::layouts_of(search.series(), column.size());
      std::vector<Figure> rows = ColumnFitter(search, column).fit(known->second);
      for (std::size_t row = 0; row < rows.size(); ++row) search.add(column[row], std::move(rows[row]));
    }
  }
}

}  // namespace truelap::figures
