#include "core/analysis/printed/printed_numbers.h"

#include <algorithm>
#include <cmath>

#include <map>
#include <regex>
#include "core/analysis/numbers/matching.h"
#include "core/statistics/quantile.h"

namespace truelap::printed {
namespace {

using numbers::Formula;
using numbers::Series;

/// From one unit of time to the next.
constexpr int unit_ratio = 1000;

Series series_of_one(const ledgers::Ledgers& ledgers, const spans::Stopwatch& stopwatch) {
  const spans::Spans& spans = *ledgers.spans;
  Series series;
  std::vector<std::pair<Duration, spans::ReadingId>> by_value;
  for (const spans::ReadingId id : stopwatch.readings) {
    series.values.push_back(spans.readings[id].value);
    series.launches.push_back(ledgers.readings[id].own.kernels);
    by_value.emplace_back(series.values.back(), id);
  }
  const spans::Reading& middle = spans.readings[statistics::quantile(by_value, 50).second];
  const work::Submissions& submissions = spans.submissions(middle);
  series.divisors =
      numbers::loop_counts(submissions, submissions.of_calls(middle.first_call, middle.end_call));
  // Without operations, the calls still say how many launches there were.
  if (const std::size_t launches = spans.count_calls(work::CallList::launches, middle);
      launches > 1 && std::count(series.divisors.begin(), series.divisors.end(), launches) == 0) {
    series.divisors.push_back(launches);
  }
  if (stopwatch.kind == spans::StopwatchKind::host)
    series.slack = numbers::slack_of(spans.trace().clocks[stopwatch.clock].kind);
  series.add_up();
  return series;
}

/// A time divided by 1,000 has the digits of one in the next larger unit.
bool is_per_thousand(const std::string& line, const Series& series, const Formula& formula) {
  const std::uint32_t launches = series.launches[formula.end - 1];
  const auto says = [&line](const char* word) { return line.find(word) != std::string::npos; };
  return formula.divisor == 1 && ((launches > 0 && launches % unit_ratio == 0) || says("per ") ||
                                  says("Per ") || says("per_") || says("s/") || says("each"));
}

/// Its line has a count of 1,000, so it may well be a time for that many.
bool names_a_thousand(const numbers::OutputNumbers& output, const numbers::OutputNumber& number) {
  const auto own = std::ranges::lower_bound(output.all, number.offset, {}, &numbers::OutputNumber::offset);
  for (auto other = own - own->field; other != output.all.end() && (other <= own || other->field > 0);
       ++other) {
    if (other->value == unit_ratio) return true;
  }
  return false;
}

/// In a table of stages, a time with too few digits to prove itself is proved by its place: it comes next
/// after that of the stopwatch before.
void add_next_rows(const numbers::OutputNumbers& output, std::span<const Series> series,
                   std::vector<numbers::Match>& matches) {
  constexpr int fewest_digits = 2;
  std::vector<std::uint32_t> last_number(series.size(), no_id);
  for (const numbers::Match& match : matches) last_number[match.formula.series] = match.number;
  const std::size_t known = matches.size();
  for (std::uint32_t id = 1; id < series.size(); ++id) {
    if (last_number[id] != no_id || last_number[id - 1] == no_id || series[id].values.size() != 1) continue;
    const auto& all = output.numbers;
    const std::optional<Duration> unit = all[last_number[id - 1]].unit;
    const auto next = std::ranges::find(all.begin() + last_number[id - 1] + 1, all.end(), unit,
                                        &numbers::OutputNumber::unit);
    const Formula formula = formula_of(series, id, numbers::Statistic::reading, 0, 1);
    if (!unit || next == all.end() || next->digits < fewest_digits || !prints_as(formula, *next, *unit))
      continue;
    const auto number = static_cast<std::uint32_t>(next - all.begin());
    if (std::ranges::binary_search(std::span(matches).first(known), number, {}, &numbers::Match::number))
      continue;
    matches.push_back({number, formula, *unit});
    last_number[id] = number;
  }
  std::ranges::stable_sort(matches, {}, &numbers::Match::number);
}

bool names_a_rank(const std::string& line) {
  static const std::regex words(R"(\b(min|minimum|med|median|best|fastest|p50)(\b|_))", std::regex::icase);
  constexpr std::size_t longest_label = 200;
  return std::regex_search(line.substr(0, longest_label), words);
}

/// Results that are printed in order of time begin with the minimum, and have the median in the middle. If
/// every reading is printed, each is there for itself.
void read_sorted_rows(const numbers::OutputNumbers& output, std::span<const Series> series,
                      std::vector<numbers::Match>& matches) {
  using enum numbers::Statistic;
  std::vector<std::vector<numbers::Match*>> by_series(series.size());
  for (numbers::Match& match : matches) {
    const numbers::Statistic statistic = match.formula.statistic;
    if (statistic != sum && statistic != mean) by_series[match.formula.series].push_back(&match);
  }
  for (std::uint32_t id = 0; id < series.size(); ++id) {
    const std::vector<Duration>& values = series[id].values;
    if (by_series[id].size() != values.size()) continue;
    for (numbers::Match* match : by_series[id]) {
      const Formula ranked = match->formula;
      if (ranked.statistic == reading || ranked.end - ranked.first != values.size() ||
          names_a_rank(output.lines[output.numbers[match->number].line]))
        continue;
      const auto same = std::ranges::find(
          values, Duration{std::llround(ranked.nanoseconds * static_cast<double>(ranked.divisor))});
      const std::size_t at = same - values.begin();
      if (same != values.end())
        match->formula = formula_of(series, id, reading, at, at + 1).divided_by(ranked.divisor);
    }
  }
}

/// The output of a partial capture has readings that it lacks, and one of those may equal a statistic of the
/// rest. So a statistic counts in a column only if the rest of that column is explained as statistics too.
void drop_statistics_among_readings(const numbers::OutputNumbers& output,
                                    std::vector<numbers::Match>& matches) {
  constexpr int fewest_in_column = 3;
  const auto column_of = [](const numbers::OutputNumber& number) {
    return std::pair(number.line, number.field);
  };
  const auto is_statistic = [](const numbers::Match& match) {
    return match.formula.statistic != numbers::Statistic::reading;
  };
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> others;
  for (const numbers::OutputNumber& number : output.numbers) ++others[column_of(number)];
  for (const numbers::Match& match : matches)
    others[column_of(output.numbers[match.number])] -= is_statistic(match) && !match.is_ambiguous;
  std::erase_if(matches, [&](const numbers::Match& match) {
    return is_statistic(match) && others[column_of(output.numbers[match.number])] >= fewest_in_column;
  });
}

}  // namespace

std::vector<Series> series_of(const ledgers::Ledgers& ledgers) {
  const spans::Spans& spans = *ledgers.spans;
  std::vector<Series> series;
  for (const spans::Stopwatch& stopwatch : spans.stopwatches) {
    const bool was_read = stopwatch.kind == spans::StopwatchKind::host ||
                          spans.readings[stopwatch.readings.front()].asked != no_id;
    series.push_back(was_read && stopwatch.owner == spans::Owner::user ? series_of_one(ledgers, stopwatch)
                                                                       : Series{});
  }
  return series;
}

std::vector<PrintedNumber> trace_numbers(const ledgers::Ledgers& ledgers,
                                         const numbers::OutputNumbers& output) {
  if (output.numbers.empty()) return {};
  const spans::Spans& spans = *ledgers.spans;
  const std::vector<Series> series = series_of(ledgers);
  std::vector<numbers::Match> matches = match_numbers(output, series);
  add_next_rows(output, series, matches);
  read_sorted_rows(output, series, matches);
  if (!spans.trace().gaps.empty()) drop_statistics_among_readings(output, matches);
  std::vector<PrintedNumber> printed;
  for (numbers::Match& match : matches) {
    if (match.is_ambiguous) continue;
    const numbers::OutputNumber& number = output.numbers[match.number];
    if (number.unit && match.unit == *number.unit * unit_ratio &&
        is_per_thousand(output.lines[number.line], series[match.formula.series], match.formula)) {
      match.unit /= unit_ratio;
      match.formula.divisor *= unit_ratio;
    }
    const Formula& formula = match.formula;
    const std::vector<spans::ReadingId>& readings = spans.stopwatches[formula.series].readings;
    const spans::Reading& last = spans.readings[readings[formula.end - 1]];
    const bool is_for_a_thousand =
        number.unit && match.unit != number.unit && names_a_thousand(output, number);
    printed.push_back(
        {.offset = number.offset,
         .length = number.length,
         .text = text_of(output, number),
         .label = output.lines[number.line],
         .value = Duration{std::llround(number.value * ns(match.unit))},
         .stopwatch = formula.series,
         .statistic = formula.statistic,
         .first = formula.first,
         .end = formula.end,
         .reading = formula.statistic == numbers::Statistic::reading ? readings[formula.first] : no_id,
         .divisor = formula.divisor,
         .is_per_launch =
             formula.divisor > 1 && spans.count_calls(work::CallList::launches, last) == formula.divisor,
         .unit = match.unit,
         .stated_unit = is_for_a_thousand ? std::nullopt : number.unit,
         .thousands = !is_for_a_thousand         ? 0
                      : match.unit < number.unit ? 1
                                                 : -1});
  }
  return printed;
}

}  // namespace truelap::printed
