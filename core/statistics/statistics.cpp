#include "core/statistics/statistics.h"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

#include "core/statistics/quantile.h"

namespace truelap::statistics {
namespace {

// Staying in double halves the code that Boost instantiates.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

// More modes than this are a spread, not states that a person could look into.
constexpr std::size_t most_modes = 4;
// The chance of calling one distribution several. A report tests dozens.
constexpr double mode_risk = 0.005;
// Boost moves a GPU's clock by about this much from run to run.
constexpr double least_relative_gap = 0.03;
// Groups must not touch even in their tails.
constexpr double least_gap_in_deviations = 5;

double t_quantile(double degrees, double risk) {
  return boost::math::quantile(
      complement(boost::math::students_t_distribution<double, InDouble>(degrees), risk / 2));
}

double squares_about_mean(const std::vector<double>& values) {
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

Estimate plus_or_minus(double value, double half_width) {
  return {value, value - half_width, value + half_width};
}

/// The log of a bound on the chance that normal values fall into groups as tight as those that `cuts` make
/// of `sorted`. The cuts were chosen from the data, so the F test's chance is multiplied by the number of
/// ways to form the groups. Absent if the groups are not clearly apart.
std::optional<double> log_chance_of_groups(const std::vector<double>& sorted,
                                           const std::vector<std::size_t>& cuts) {
  const std::size_t groups = cuts.size() - 1;
  double within = 0;
  std::size_t repeated = 0;
  for (std::size_t g = 0; g < groups; ++g) {
    within += squares_about_mean({sorted.begin() + cuts[g], sorted.begin() + cuts[g + 1]});
    repeated += cuts[g + 1] - cuts[g] > 1;
  }
  if (repeated < 2) return std::nullopt;
  const double degrees = sorted.size() - groups;
  const double variance = std::max(within / degrees, 1e-12);
  for (std::size_t g = 1; g < groups; ++g) {
    const double gap = sorted[cuts[g]] - sorted[cuts[g] - 1];
    if (gap < least_gap_in_deviations * std::sqrt(variance)) return std::nullopt;
  }
  const double f = std::max(0.0, squares_about_mean(sorted) - within) / (groups - 1) / variance;
  const double chance =
      cdf(complement(boost::math::fisher_f_distribution<double, InDouble>(groups - 1, degrees), f));
  return std::log(chance) + sorted.size() * std::log(groups) - std::lgamma(groups + 1);
}

}  // namespace

Duration nearest_duration(double nanoseconds) {
  constexpr double limit = 0x1p58;
  return Duration(std::isnan(nanoseconds) ? 0 : std::llround(std::clamp(nanoseconds, -limit, limit)));
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double deviation_of(const std::vector<double>& values) {
  return values.size() < 2 ? 0 : std::sqrt(squares_about_mean(values) / (values.size() - 1));
}

Duration robust_deviation(std::vector<Duration> values) {
  constexpr double normal_quartile_range = 1.349;
  const double upper = quantile<Between::interpolated>(values, 75);
  return nearest_duration((upper - quantile<Between::interpolated>(values, 25)) / normal_quartile_range);
}

std::optional<Estimate> difference_of_means(const std::vector<double>& a, const std::vector<double>& b,
                                            double risk) {
  const double difference = mean_of(b) - mean_of(a);
  if (a.size() < 2 || b.size() < 2) {
    const auto& many = a.size() < 2 ? b : a;
    if (many.size() < 2) return std::nullopt;
    const double error = deviation_of(many) * std::sqrt(1 + 1.0 / many.size());
    return plus_or_minus(difference, error * t_quantile(many.size() - 1, risk));
  }
  const double of_a = std::pow(deviation_of(a), 2) / a.size();
  const double of_b = std::pow(deviation_of(b), 2) / b.size();
  if (of_a + of_b == 0) return plus_or_minus(difference, 0);
  const double share = of_a / (of_a + of_b);
  const double degrees = 1 / (share * share / (a.size() - 1) + (1 - share) * (1 - share) / (b.size() - 1));
  return plus_or_minus(difference, std::sqrt(of_a + of_b) * t_quantile(degrees, risk));
}

std::optional<LineFit> fit_line(const std::vector<double>& x, const std::vector<double>& y) {
  if (std::adjacent_find(x.begin(), x.end(), std::not_equal_to()) == x.end()) return std::nullopt;
  const double x_squares = squares_about_mean(x);
  const double x_mean = mean_of(x);
  const double y_mean = mean_of(y);
  double products = 0;
  for (std::size_t i = 0; i < x.size(); ++i) products += (x[i] - x_mean) * (y[i] - y_mean);
  const double slope = products / x_squares;
  const double intercept = y_mean - slope * x_mean;
  if (!std::isfinite(intercept)) return std::nullopt;
  if (x.size() < 3) return LineFit{plus_or_minus(intercept, 0), plus_or_minus(slope, 0), false};

  double residuals = 0;
  for (std::size_t i = 0; i < x.size(); ++i) residuals += std::pow(y[i] - intercept - slope * x[i], 2);
  const double scale = t_quantile(x.size() - 2, 0.05) * std::sqrt(residuals / (x.size() - 2));
  return LineFit{plus_or_minus(intercept, scale * std::sqrt(1.0 / x.size() + x_mean * x_mean / x_squares)),
                 plus_or_minus(slope, scale / std::sqrt(x_squares)), true};
}

std::vector<std::vector<std::uint32_t>> find_modes(const std::vector<double>& values, double least_gap) {
  std::vector<std::uint32_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&values](auto a, auto b) { return values[a] < values[b]; });
  if (order.empty() || values[order.front()] <= 0) return {};

  // Timing noise grows with the time, so the groups are judged on a log scale.
  std::vector<double> logs;
  std::vector<std::size_t> gaps;
  for (std::size_t i = 0; i < order.size(); ++i) {
    logs.push_back(std::log(values[order[i]]));
    if (i == 0 || values[order[i]] - values[order[i - 1]] < least_gap) continue;
    if (logs[i] - logs[i - 1] >= least_relative_gap) gaps.push_back(i);
  }
  std::sort(gaps.begin(), gaps.end(),
            [&logs](auto a, auto b) { return logs[a] - logs[a - 1] > logs[b] - logs[b - 1]; });

  std::vector<std::size_t> cuts{0, order.size()};
  std::vector<std::size_t> best;
  double best_chance = std::log(mode_risk);
  for (std::size_t i = 0; i < std::min(gaps.size(), most_modes - 1); ++i) {
    cuts.insert(std::upper_bound(cuts.begin(), cuts.end(), gaps[i]), gaps[i]);
    if (const auto chance = log_chance_of_groups(logs, cuts); chance && *chance < best_chance) {
      best_chance = *chance;
      best = cuts;
    }
  }

  std::vector<std::vector<std::uint32_t>> modes;
  for (std::size_t g = 1; g < best.size(); ++g) {
    if (best[g] - best[g - 1] < 2) continue;
    modes.emplace_back(order.begin() + best[g - 1], order.begin() + best[g]);
    std::sort(modes.back().begin(), modes.back().end());
  }
  return modes;
}

}  // namespace truelap::statistics
