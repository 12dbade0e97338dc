#include <cmath>
#include <map>

#include <algorithm>
#include "core/analysis/numbers/layouts.h"
#include "core/analysis/numbers/matching.h"

namespace truelap::numbers {
namespace {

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

void add_matches(const OutputNumbers& output, std::span<const Series> series,
                 const std::vector<Column>& columns, std::map<std::size_t, Variants>& by_rows,
                 std::vector<Match>& matches) {
  for (const Column& column : columns) {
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

}  // namespace

std::vector<Match> match_columns(const OutputNumbers& output, std::span<const Series> series) {
  std::map<std::size_t, Variants> by_rows;
  std::vector<Match> matches;
  for (const int words : words_that_count) {
    std::vector<bool> is_matched(output.numbers.size());
    for (const Match& match : matches) is_matched[match.number] = true;
    add_matches(output, series, columns_of(output, output.numbers, is_matched, words), by_rows, matches);
  }
  return matches;
}

}  // namespace truelap::numbers
