#include <cmath>

#include "core/analysis/findings/subject.h"
#include "core/statistics/statistics.h"

namespace truelap::findings {
namespace {

/// A difference within this many standard errors comes by chance one time in twenty.
constexpr double standard_errors = 2;

/// The standard error of a time, as a share of it.
double noise_of(const Subject& subject, const numbers::Formula& time) {
  constexpr std::size_t most_values = 10'000;
  const spans::Stopwatch& stopwatch = subject.spans.stopwatches[time.series];
  const std::size_t count = time.end - time.first;
  const double whole = time.nanoseconds * static_cast<double>(time.divisor) /
                       (time.statistic == numbers::Statistic::sum ? static_cast<double>(count) : 1);
  // One reading has no spread to go by. Its launch and wait alone vary by about half of what they cost.
  if (count == 1)
    return static_cast<double>(ns(subject.calibration().fixed_cost)) / 2 / standard_errors / whole;
  std::vector<double> values;
  for (const ReadingId id : std::span(stopwatch.readings).subspan(time.first, std::min(count, most_values))) {
    if (subject.readings[id].steady) values.push_back(static_cast<double>(ns(subject.readings[id].value)));
  }
  return values.size() < 2 ? 0 : statistics::deviation_of(values) / std::sqrt(count) / whole;
}

}  // namespace

std::optional<Finding> find_too_few_samples(const Subject& subject) {
  constexpr std::size_t most_examined = 100;
  for (const std::uint32_t id :
       std::span(subject.figures).first(std::min(subject.figures.size(), most_examined))) {
    const figures::Figure& figure = subject.all_figures[id];
    if (!figure.against || figure.flaw != figures::Flaw::none) continue;
    const double difference = std::abs(figure.of.nanoseconds / figure.against->nanoseconds - 1);
    const double noise = standard_errors * std::sqrt(std::pow(noise_of(subject, figure.of), 2) +
                                                     std::pow(noise_of(subject, *figure.against), 2));
    // A program that prints 1.00 claims no difference.
    const double none = figure.value_at(1, 1);
    if (difference >= noise || std::abs(static_cast<double>(figure.number.value) - none) <
                                   static_cast<double>(figure.number.step) / 2)
      continue;
    Finding finding = subject.about_figure(id);
    finding.size = statistics::nearest_duration(noise * figure.of.nanoseconds);
    return finding.with("difference", difference)
        .with("noise", noise)
        .with("samples", figure.of.end - figure.of.first);
  }
  return std::nullopt;
}

}  // namespace truelap::findings
