#include "core/analysis/numbers/layouts.h"

#include <algorithm>

namespace truelap::numbers {
namespace {

/// Of the periods in (above, most], the largest, and the roundest.
std::vector<std::size_t> likely_periods(std::size_t above, std::size_t most) {
  std::vector<std::size_t> periods;
  for (const std::size_t unit : {1, 5, 10, 50, 100, 1000}) {
    const std::size_t period = most / unit * unit;
    if (period > above && std::ranges::count(periods, period) == 0) periods.push_back(period);
  }
  if (periods.size() > 2) periods.erase(periods.begin() + 1, periods.end() - 1);
  return periods;
}

/// A line without its name: from its first number on, or from some words before that.
std::string_view without_name(std::string_view line, int words) {
  std::size_t start = std::min(line.find('#'), line.size());
  for (; words > 0 && start > 0; --words) {
    const std::size_t end = line.find_last_not_of(" \t", start - 1);
    start = end == line.npos ? 0 : line.find_last_of(" \t", end) + 1;
  }
  return line.substr(start);
}

}  // namespace

Formula Layout::at(std::span<const Series> all, std::size_t row) const {
  if (first_end > 0) return formula_of(all, opening.series, statistic, 0, first_end + row * stride);
  const std::size_t first = first_value + (row - first_row) * stride;
  return formula_of(all, opening.series, statistic, first,
                    first + (statistic == Statistic::reading ? 1 : stride - left_out));
}

std::vector<Layout> layouts_of(std::span<const Series> all, std::size_t rows) {
  std::vector<Layout> layouts;
  for (std::uint32_t series = 0; series < all.size(); ++series) {
    const auto add = [&](Layout layout) {
      layout.opening.series = series;
      layout.opening = layout.at(all, layout.first_row);
      layouts.push_back(layout);
    };
    const std::size_t values = all[series].values.size();
    if (values >= rows) add({.first_value = values - rows});
    // The first lap of a loop starts at another site than the rest.
    if (values + 1 == rows && values > 1) add({.first_row = 1});
    if (const std::size_t stride = (values - 1) / (rows - 1); values >= 2 * rows && stride > 1)
      add({.stride = stride});
    if (const std::size_t stride = values / rows; stride > 1 && values % rows == 0) {
      if (stride != (values - 1) / (rows - 1)) add({.stride = stride});
      add({.first_value = stride - 1, .stride = stride});
      for (const Statistic statistic :
           {Statistic::mean, Statistic::sum, Statistic::median, Statistic::minimum}) {
        add({.statistic = statistic, .stride = stride});
        if (stride > 2) add({.statistic = statistic, .first_value = 1, .stride = stride, .left_out = 1});
      }
    }
    if (values < rows || all[series].totals.empty()) continue;
    // A running figure is printed after every so many readings, counted from 1 or from 0.
    for (const Statistic statistic : {Statistic::mean, Statistic::sum}) {
      for (const std::size_t period : likely_periods(values / (rows + 1), values / rows))
        add({.statistic = statistic, .stride = period, .first_end = period});
      for (const std::size_t period : likely_periods((values - 1) / rows, (values - 1) / (rows - 1))) {
        if (period > 1) add({.statistic = statistic, .stride = period, .first_end = 1});
      }
    }
  }
  return layouts;
}

std::vector<Column> columns_of(const OutputNumbers& output, const std::vector<OutputNumber>& numbers,
                               const std::vector<bool>& taken, int words) {
  std::map<std::string_view, std::uint32_t> kinds;
  std::vector<std::uint32_t> kind_of_line;
  kind_of_line.reserve(output.lines.size());
  for (const std::string& line : output.lines)
    kind_of_line.push_back(kinds.try_emplace(without_name(line, words), kinds.size()).first->second);
  std::map<std::pair<std::uint32_t, std::uint32_t>, Column> by_place;
  for (std::uint32_t index = 0; index < numbers.size(); ++index) {
    if (!taken[index]) by_place[{kind_of_line[numbers[index].line], numbers[index].field}].push_back(index);
  }
  std::vector<Column> columns;
  for (auto& place : by_place) {
    Column& column = place.second;
    const auto is_other_line = [&](std::uint32_t index) {
      return numbers[index].line != numbers[column.front()].line;
    };
    if (column.size() >= 2 &&
        (words == words_that_count.front() || std::ranges::any_of(column, is_other_line)))
      columns.push_back(std::move(column));
  }
  return columns;
}

}  // namespace truelap::numbers
