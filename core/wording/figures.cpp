#include "core/wording/figures.h"

#include <fmt/format.h>

#include <cmath>

#include "core/model/text.h"
#include "core/wording/stopwatches.h"

namespace truelap::wording {
namespace {

using figures::Shape;

std::string time_in_words(const Analysis& analysis, const numbers::Formula& time, StopwatchId own) {
  const Stopwatch& stopwatch = analysis.stopwatches[time.series];
  if (time.series != own && stopwatch.readings.size() == 1) return "that of " + stopwatch.place;
  return readings_in_words(stopwatch.readings.size(), time.statistic, time.first, time.end) +
         (time.series == own ? "" : " of " + stopwatch.place);
}

/// What a rate has over the whole of its time.
std::string amount_of(const Figure& figure) {
  const double seconds = figure.of.nanoseconds * static_cast<double>(figure.of.divisor) / 1e9;
  if (const auto rate = figure.per_second(numbers::Quantity::bytes))
    return format_amount(*rate * seconds, "B");
  if (const auto rate = figure.per_second(numbers::Quantity::flops))
    return format_amount(*rate * seconds, "FLOP");
  if (figure.number.measure.form != numbers::Form::rate) return "a constant";
  const double count = figure.constant * std::pow(1000, figure.number.measure.thousands) *
                       static_cast<double>(figure.of.divisor) /
                       static_cast<double>(ns(figure.number.measure.per));
  return figure.support == figures::Support::rows || count < 1 || count > 1e18
             ? "about " + format_figure(count)
             : grouped(std::llround(count));
}

}  // namespace

std::string derivation_of(const Analysis& analysis, const Figure& figure) {
  std::string of = time_in_words(analysis, figure.of, figure.stopwatch);
  if (figure.is_time) return of;
  if (figure.against) {
    const std::string against = time_in_words(analysis, *figure.against, figure.stopwatch);
    return figure.shape == Shape::change ? fmt::format("how far {} is from {}", of, against)
                                         : fmt::format("{} over {}", of, against);
  }
  if (figure.number.measure.form == numbers::Form::ratio && figure.support == figures::Support::number)
    return figure.shape == Shape::rate ? "another printed time over " + of
                                       : of + " over another printed time";
  if (figure.shape == Shape::rate) return fmt::format("{} over {}", amount_of(figure), of);
  if (!figure.number.unit) return of + " times a constant";
  const double factor =
      figure.constant * static_cast<double>(ns(*figure.number.unit)) / static_cast<double>(figure.of.divisor);
  return factor < 1 ? fmt::format("{} / {}", of, format_figure(1 / factor))
                    : fmt::format("{} x {}", of, format_figure(factor));
}

std::string flaw_in_words(const Figure& figure) {
  const bool is_right = !figure.rests_on_wrong_reading();
  const std::string opening = fmt::format("Printed \"{}\" {}", figure.text,
                                          !is_right                               ? "rests on a wrong reading"
                                          : figure.flaw == figures::Flaw::backlog ? "includes earlier work"
                                                                                  : "includes a first call");
  if (!figure.corrected) return opening + ".";
  return fmt::format("{}; {} it is {}.", opening,
                     is_right                                    ? "without that"
                     : figure.flaw == figures::Flaw::missed_work ? "with the work included"
                                                                 : "in elapsed time",
                     format_figure(*figure.corrected, std::clamp(figure.number.digits, 3, 4)));
}

}  // namespace truelap::wording
