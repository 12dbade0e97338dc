#include "core/analysis/numbers/matching.h"

#include <cctype>

#include "core/model/text.h"

namespace truelap::numbers {
namespace {

/// A lone number with fewer digits fits something by chance too often.
constexpr int fewest_digits = 3;
/// The chance of a false match that is accepted for one number, and for all of an output's together. Most
/// numbers with no unit are not times at all, so they get less.
constexpr double risk_with_unit = 0.01, total_risk_with_unit = 0.05;
constexpr double risk_without_unit = 0.002, total_risk_without_unit = 0.01;
/// Calling a unit wrong is an accusation, so it takes this much more evidence.
constexpr double slip_caution = 3;
/// How many first readings programs commonly leave out of a mean.
constexpr std::array<std::size_t, 5> warm_ups{1, 2, 3, 5, 10};

/// Formulas that are about as likely as each other, sorted by value.
class Tier {
 public:
  void add(const Formula& formula) {
    if (formula.nanoseconds > 0) formulas_.push_back(formula);
  }
  void finish() {
    std::stable_sort(formulas_.begin(), formulas_.end(),
                     [](auto& a, auto& b) { return a.nanoseconds < b.nanoseconds; });
  }

  /// Adds those that print as `number`, and returns how many would be expected to by chance.
  double find(std::uint32_t index, const OutputNumber& number, Duration unit,
              std::vector<Match>& hits) const {
    const auto [low, high] = printed_range(number, unit);
    const double reach = most_slack(high);
    double slack = reach;
    const std::size_t before = hits.size();
    constexpr std::size_t most_hits = 64;  // With this many it is chance in any case.
    const auto end = from(high + reach);
    for (auto one = from(low - reach); one != end && hits.size() < most_hits; ++one) {
      if (one->slack > reach || !prints_as(*one, number, unit)) continue;
      hits.push_back({index, *one, unit});
      slack = std::min(slack, one->slack);
    }
    const double width = high - low + (hits.size() > before ? 2 * slack : 0);
    return (from(high * 10) - from(low / 10)) * width / high / spread_of_times;
  }

 private:
  std::vector<Formula>::const_iterator from(double nanoseconds) const {
    return std::partition_point(formulas_.begin(), formulas_.end(), [nanoseconds](const Formula& formula) {
      return formula.nanoseconds < nanoseconds;
    });
  }

  std::vector<Formula> formulas_;
};

struct Tiers {
  Tier plain;     ///< A statistic of all readings.
  Tier derived;   ///< Divided by a count, or with the warm-up left out.
  Tier readings;  ///< One reading of several.
};

Tiers tiers_of(std::span<const Series> all) {
  // Among more, any number finds one.
  constexpr std::size_t most_single_readings = 2'000, most_of_all_series = 200'000;
  std::size_t singles = 0;
  for (const Series& one : all) singles += one.values.size() <= most_single_readings ? one.values.size() : 0;
  Tiers tiers;
  for (std::uint32_t series = 0; series < all.size(); ++series) {
    const std::size_t count = all[series].values.size();
    const auto add = [&](Statistic statistic) {
      const Formula formula = formula_of(all, series, statistic, 0, count);
      tiers.plain.add(formula);
      if (statistic == Statistic::sum) return;
      for (const std::uint64_t divisor : all[series].divisors) tiers.derived.add(formula.divided_by(divisor));
    };
    if (count == 1) add(Statistic::reading);
    if (count < 2) continue;
    for (const Statistic statistic : {Statistic::mean, Statistic::sum, Statistic::minimum}) add(statistic);
    if (count > 2) add(Statistic::median);
    for (const std::size_t warm_up : warm_ups) {
      if (count > 2 * warm_up) tiers.derived.add(formula_of(all, series, Statistic::mean, warm_up, count));
    }
    for (std::size_t index = 0; index < count; ++index) {
      if ((count > most_single_readings || singles > most_of_all_series) && index == 1) index = count - 1;
      tiers.readings.add(formula_of(all, series, Statistic::reading, index, index + 1));
    }
  }
  for (Tier* tier : {&tiers.plain, &tiers.derived, &tiers.readings}) tier->finish();
  return tiers;
}

/// The statistic that the words just before a number name; the mean if they name none.
Statistic named_statistic(std::string label, std::uint32_t field) {
  std::size_t start = 0;
  for (; field > 0; --field) start = label.find('#', start) + 1;
  label = lower_case(label.substr(start, label.find('#', start) - start));
  const auto says = [&label](const char* word) { return label.find(word) != std::string::npos; };
  if (says("med") || says("p50")) return Statistic::median;
  return says("min") || says("best") || says("fastest") ? Statistic::minimum : Statistic::mean;
}

/// Keeps the likeliest formula of each series.
void choose_formulas(std::vector<Match>& hits, Statistic named) {
  const auto rank = [named](const Match& match) {
    const Formula& formula = match.formula;
    const bool skips = formula.first > 0 && formula.statistic != Statistic::reading;
    return std::tuple(formula.series, skips, formula.statistic != named, formula.divisor > 1,
                      formula.statistic);
  };
  std::stable_sort(hits.begin(), hits.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
  const auto same_series = [](auto& a, auto& b) { return a.formula.series == b.formula.series; };
  hits.erase(std::unique(hits.begin(), hits.end(), same_series), hits.end());
}

std::vector<Match> match_alone(const OutputNumbers& output, std::uint32_t index, const Tiers& tiers,
                               double limit) {
  const OutputNumber& number = output.numbers[index];
  std::vector<Match> hits;
  double chance = 0;
  const auto search = [&](const Tier& tier, bool in_stated_unit) {
    for (const Duration unit : time_units) {
      const bool is_slip = number.unit && (unit == *number.unit * 1000 || unit * 1000 == *number.unit);
      if (in_stated_unit ? unit == number.unit.value_or(unit) : is_slip)
        chance += tier.find(index, number, unit, hits);
    }
  };

  search(tiers.plain, true);
  const double plain_chance = chance;
  const bool is_plain = !hits.empty();
  search(tiers.derived, true);
  if (is_plain) chance = plain_chance;
  const double aggregate_chance = chance;
  if (hits.empty()) {
    search(tiers.readings, true);
    if (hits.size() > 1 && hits.front().formula.series == hits.back().formula.series) return {};
  }
  if (hits.empty()) {
    chance = aggregate_chance;
    search(tiers.plain, false);
    search(tiers.derived, false);
    chance *= slip_caution;
  }
  if (chance > limit) return {};
  choose_formulas(hits, named_statistic(output.lines[number.line], number.field));
  for (Match& hit : hits) hit.is_ambiguous = hits.size() > 1;
  return hits;
}

}  // namespace

std::vector<Match> match_numbers(const OutputNumbers& output, std::span<const Series> series) {
  if (output.numbers.empty() || series.empty()) return {};
  std::vector<Match> matches = match_columns(output, series);
  std::vector<bool> is_matched(output.numbers.size());
  for (const Match& match : matches) is_matched[match.number] = true;

  std::vector<std::uint32_t> rest;
  double with_unit = 0;
  for (std::uint32_t index = 0; index < output.numbers.size(); ++index) {
    if (is_matched[index] || output.numbers[index].digits < fewest_digits) continue;
    rest.push_back(index);
    with_unit += output.numbers[index].unit.has_value();
  }
  const Tiers tiers = rest.empty() ? Tiers{} : tiers_of(series);
  for (const std::uint32_t index : rest) {
    // The more numbers there are, the more of them fit by chance.
    const double limit =
        output.numbers[index].unit
            ? std::min(risk_with_unit, total_risk_with_unit / with_unit)
            : std::min(risk_without_unit, total_risk_without_unit / (rest.size() - with_unit));
    const std::vector<Match> hits = match_alone(output, index, tiers, limit);
    matches.insert(matches.end(), hits.begin(), hits.end());
  }
  std::stable_sort(matches.begin(), matches.end(), [](auto& a, auto& b) { return a.number < b.number; });
  return matches;
}

}  // namespace truelap::numbers
