#include <cmath>
#include <map>

#include <algorithm>
#include <climits>
#include "core/analysis/numbers/matching.h"

namespace truelap::numbers {
namespace {

using Column = std::vector<std::uint32_t>;

/// How the rows of a column might follow from a series.
struct Layout {
  Statistic statistic = Statistic::reading;
  std::size_t first_row = 0;    ///< Earlier rows come from elsewhere.
  std::size_t first_value = 0;  ///< Earlier values are warm-up.
  std::size_t stride = 1;       ///< From one row's first value to the next's.
  std::size_t left_out = 0;     ///< Of each stride, as its own warm-up.
  Formula opening;              ///< That of the first row.

  Formula at(std::span<const Series> all, std::size_t row) const {
    const std::size_t first = first_value + (row - first_row) * stride;
    return formula_of(all, opening.series, statistic, first,
                      first + (statistic == Statistic::reading ? 1 : stride - left_out));
  }
};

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
    if (values < 2 * rows) continue;
    if (const std::size_t stride = (values - 1) / (rows - 1); stride > 1) add({.stride = stride});
    if (values % rows != 0) continue;
    const std::size_t stride = values / rows;
    if (stride != (values - 1) / (rows - 1)) add({.stride = stride});
    add({.first_value = stride - 1, .stride = stride});
    for (const Statistic statistic :
         {Statistic::mean, Statistic::sum, Statistic::median, Statistic::minimum}) {
      add({.statistic = statistic, .stride = stride});
      if (stride > 2) add({.statistic = statistic, .first_value = 1, .stride = stride, .left_out = 1});
    }
  }
  return layouts;
}

constexpr std::uint64_t own_launches = 0;  ///< As a divisor: each reading's own count.

std::vector<Match> try_layout(const OutputNumbers& output, const Column& column, std::span<const Series> all,
                              const Layout& layout, std::uint64_t divisor, Duration unit) {
  std::vector<Match> matches;
  for (std::size_t row = layout.first_row; row < column.size(); ++row) {
    Formula formula = row == layout.first_row ? layout.opening : layout.at(all, row);
    formula = formula.divided_by(
        divisor == own_launches ? std::max(1U, all[formula.series].launches[formula.first]) : divisor);
    if (!prints_as(formula, output.numbers[column[row]], unit)) return {};
    matches.push_back({column[row], formula, unit});
  }
  return matches;
}

/// That rows like these fit by chance. A row adds evidence only as far as it differs from the row before.
double chance_of(const OutputNumbers& output, const std::vector<Match>& rows) {
  double chance = 1;
  double before = 0;
  for (const Match& row : rows) {
    const auto [low, high] = printed_range(output.numbers[row.number], row.unit);
    const double width = high - low + 2 * row.formula.slack;
    const double room = &row == &rows.front() ? high * spread_of_times : std::abs(high - before);
    if (room > width) chance *= width / room;
    before = high;
  }
  return chance;
}

/// Every layout for columns of one length, with every divisor, sorted by what its first row would be.
class Variants {
 public:
  Variants(std::span<const Series> all, std::size_t rows) : all_(all), layouts_(layouts_of(all, rows)) {
    for (std::uint32_t id = 0; id < layouts_.size(); ++id) {
      const Formula& opening = layouts_[id].opening;
      const Series& series = all[opening.series];
      variants_.push_back({opening.nanoseconds, id, 0, 1});
      for (const std::uint64_t divisor : series.divisors)
        variants_.push_back({opening.nanoseconds / divisor, id, 1, divisor});
      const std::uint32_t launches = series.launches.empty() ? 0 : series.launches[opening.first];
      if (launches > 0) variants_.push_back({opening.nanoseconds / launches, id, 2, own_launches});
    }
    std::stable_sort(variants_.begin(), variants_.end(),
                     [](auto& a, auto& b) { return a.nanoseconds < b.nanoseconds; });
  }

  std::size_t size() const { return variants_.size(); }

  /// The simplest fit of each series that has one less likely than `limit` to be chance.
  std::vector<Match> match(const OutputNumbers& output, const Column& column, std::span<const Duration> units,
                           double limit) const {
    std::vector<std::pair<const Variant*, Duration>> near;
    for (const Duration unit : units) {
      for (const std::size_t row : {0, 1}) {
        const auto [low, high] = printed_range(output.numbers[column[row]], unit);
        const double from = low - most_slack(high);
        auto one = std::partition_point(variants_.begin(), variants_.end(),
                                        [from](auto& each) { return each.nanoseconds < from; });
        for (; one != variants_.end() && one->nanoseconds <= high + most_slack(high); ++one) {
          if (layouts_[one->layout].first_row == row) near.emplace_back(&*one, unit);
        }
      }
    }
    const auto order = [](const auto& one) { return std::pair(one.first->layout, one.first->rank); };
    std::stable_sort(near.begin(), near.end(), [&](auto& a, auto& b) { return order(a) < order(b); });

    std::vector<Match> matches;
    for (const auto& [variant, unit] : near) {
      const Layout& layout = layouts_[variant->layout];
      if (!matches.empty() && matches.back().formula.series == layout.opening.series) continue;
      const std::vector<Match> rows = try_layout(output, column, all_, layout, variant->divisor, unit);
      if (chance_of(output, rows) <= limit) matches.insert(matches.end(), rows.begin(), rows.end());
    }
    for (Match& match : matches)
      match.is_ambiguous = matches.front().formula.series != matches.back().formula.series;
    return matches;
  }

 private:
  struct Variant {
    double nanoseconds = 0;
    std::uint32_t layout = 0;
    int rank = 0;  ///< Lower is simpler.
    std::uint64_t divisor = 1;
  };

  std::span<const Series> all_;
  std::vector<Layout> layouts_;
  std::vector<Variant> variants_;
};

using Columns = std::map<std::pair<std::uint32_t, std::uint32_t>, Column>;  ///< By kind of line, and field.

void add_matches(const OutputNumbers& output, std::span<const Series> series, Columns columns,
                 std::map<std::size_t, Variants>& by_rows, std::vector<Match>& matches) {
  std::erase_if(columns, [](const auto& column) { return column.second.size() < 2; });

  for (const auto& [place, column] : columns) {
    const Variants& variants = by_rows.try_emplace(column.size(), series, column.size()).first->second;
    constexpr double total_risk = 0.01;  // Of a false match in any column.
    const double limit = total_risk / (time_units.size() * (variants.size() + 1) * columns.size());
    const std::optional<Duration> stated = output.numbers[column.front()].unit;
    std::vector<Match> found = variants.match(
        output, column, stated ? std::span(&*stated, 1) : std::span<const Duration>(time_units), limit);
    if (found.empty() && stated) found = variants.match(output, column, time_units, limit);
    matches.insert(matches.end(), found.begin(), found.end());
  }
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

std::vector<Match> match_columns(const OutputNumbers& output, std::span<const Series> series) {
  std::map<std::size_t, Variants> by_rows;
  std::vector<Match> matches;
  // Lines that are the same come first, then those that differ in a name: "naive took 3 ms", "tiled: 2 ms".
  for (const int words : {INT_MAX, 1, 0}) {
    std::map<std::string_view, std::uint32_t> kinds;
    std::vector<std::uint32_t> kind_of_line;
    kind_of_line.reserve(output.lines.size());
    for (const std::string& line : output.lines)
      kind_of_line.push_back(kinds.try_emplace(without_name(line, words), kinds.size()).first->second);
    std::vector<bool> is_matched(output.numbers.size());
    for (const Match& match : matches) is_matched[match.number] = true;
    Columns columns;
    for (std::uint32_t index = 0; index < output.numbers.size(); ++index) {
      if (!is_matched[index])
        columns[{kind_of_line[output.numbers[index].line], output.numbers[index].field}].push_back(index);
    }
    std::erase_if(columns, [&](const auto& column) {
      const auto is_other_line = [&](std::uint32_t index) {
        return output.numbers[index].line != output.numbers[column.second.front()].line;
      };
      return words != INT_MAX && std::ranges::none_of(column.second, is_other_line);
    });
    add_matches(output, series, std::move(columns), by_rows, matches);
  }
  return matches;
}

}  // namespace truelap::numbers
