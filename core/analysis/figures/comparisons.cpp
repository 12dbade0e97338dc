// Ratios and percentages need no constant, so one number can prove itself.

#include <cmath>

#include "core/analysis/figures/search.h"

namespace truelap::figures {
namespace {

/// Of a false match for one number. After two printed times, a ratio is all but sure to be theirs.
constexpr double risk_after_times = 0.05, ratio_risk_alone = 0.002;
/// Ratios are taken to be spread evenly, on a log scale, over a tenfold range. This is its logarithm.
constexpr double spread_of_ratios = 2.3;
constexpr std::size_t most_earlier_times = 8, most_plain_formulas = 64;

using Pairs = std::vector<std::pair<Formula, Formula>>;

/// Adds the figure if exactly one pair gives the number, and the `chance` of that, which it adds to, is
/// small.
bool find_among(Search& search, std::uint32_t index, const Pairs& pairs, double& chance, double risk) {
  const OutputNumber& number = search.number(index);
  const auto [low, high] = printed_range(number, 1ns);
  const bool is_percentage = number.measure.form == numbers::Form::percentage;
  std::vector<Figure> found;
  for (const auto& [one, other] : pairs) {
    for (const auto& [of, against] : {std::pair(one, other), std::pair(other, one)}) {
      for (const Shape shape :
           is_percentage ? std::vector{Shape::quotient, Shape::change} : std::vector{Shape::quotient}) {
        const Figure figure{
            .shape = shape, .constant = is_percentage ? 100.0 : 1.0, .of = of, .against = against};
        const double value = figure.value_at(of.nanoseconds, against.nanoseconds);
        const double slack = figure.constant * of.nanoseconds / against.nanoseconds *
                             (of.slack / of.nanoseconds + against.slack / against.nanoseconds);
        if (value > low / 10 && value < high * 10)
          chance += (high - low + 2 * slack) / high / spread_of_ratios;
        if (low <= value + slack && value - slack <= high) found.push_back(figure);
      }
    }
  }
  const auto is_of_others = [&found](const Figure& one) {
    const auto both = [](const Figure& figure) {
      return std::minmax({figure.of.series, figure.against.value_or(figure.of).series});
    };
    return both(one) != both(found.front());
  };
  if (!search.spend(4 * pairs.size()) || found.empty() || chance > risk ||
      std::ranges::any_of(found, is_of_others))
    return false;
  search.add(index, found.front());
  return true;
}

/// The latest two are likeliest, and then the latest against any other, or against the output's first.
bool find_after_times(Search& search, std::uint32_t index) {
  std::vector<Formula> times;
  for (auto time = search.times().lower_bound(search.line_of(index).second);
       time != search.times().begin() && times.size() < most_earlier_times;)
    times.push_back((--time)->second);
  if (times.size() == most_earlier_times) times.push_back(search.times().begin()->second);
  std::array<Pairs, 3> tiers;
  for (std::size_t later = 0; later < times.size(); ++later) {
    for (std::size_t sooner = later + 1; sooner < times.size(); ++sooner)
      tiers[sooner == 1 ? 0 : later == 0 ? 1 : 2].emplace_back(times[sooner], times[later]);
  }
  double chance = 0;
  return std::ranges::any_of(
      tiers, [&](const Pairs& pairs) { return find_among(search, index, pairs, chance, risk_after_times); });
}

/// A CPU's time is of no stopwatch, since it holds no GPU work, and yet speed-ups are over it.
bool find_against_other_time(Search& search, std::uint32_t index) {
  constexpr std::uint32_t farthest = 6;
  const OutputNumber& number = search.number(index);
  const std::uint32_t end = search.line_of(index).second, first = index - std::min(index, farthest);
  double chance = 0;
  std::vector<Figure> found;
  for (auto time = search.times().lower_bound(first); time != search.times().end() && time->first < end;
       ++time) {
    for (std::uint32_t at = first; at < end; ++at) {
      const OutputNumber& other = search.number(at);
      if (!other.unit || search.taken()[at] || !search.spend()) continue;
      const auto [low, high] = printed_range(other, *other.unit);
      for (const Shape shape : {Shape::rate, Shape::scaled}) {
        const Bounds fitted = constant_for(number, time->second, shape);
        const Bounds given = shape == Shape::rate ? Bounds{low, high} : Bounds{1 / high, 1 / low};
        chance += (fitted.relative_width() + given.relative_width()) / spread_of_ratios;
        if (low > 0 && fitted.low <= given.high && given.low <= fitted.high)
          found.push_back(
              {.shape = shape, .constant = given.middle(), .support = Support::number, .of = time->second});
      }
    }
  }
  if (found.size() != 1 || chance > risk_after_times) return false;
  search.add(index, found.front());
  return true;
}

}  // namespace

void find_comparisons(Search& search) {
  Pairs plain;
  const std::vector<Formula>& formulas = search.plain_formulas();
  for (std::size_t one = 0; one < formulas.size() && formulas.size() <= most_plain_formulas; ++one) {
    for (std::size_t other = one + 1; other < formulas.size(); ++other) {
      const auto is_alone = [](const Formula& formula) {
        return formula.statistic == numbers::Statistic::reading;
      };
      if (formulas[one].series != formulas[other].series &&
          (formulas[one].statistic == formulas[other].statistic || is_alone(formulas[one]) ||
           is_alone(formulas[other])))
        plain.emplace_back(formulas[one], formulas[other]);
    }
  }
  for (std::uint32_t index = 0; index < search.output().all.size(); ++index) {
    const numbers::Form form = search.number(index).measure.form;
    if (search.taken()[index] || (form != numbers::Form::ratio && form != numbers::Form::percentage) ||
        !search.spend())
      continue;
    double chance = 0;
    if (find_after_times(search, index) || find_among(search, index, plain, chance, ratio_risk_alone))
      continue;
    if (form == numbers::Form::ratio) find_against_other_time(search, index);
  }
}

}  // namespace truelap::figures
