#include "core/analysis/spans/printed_backing.h"

#include <cctype>

#include "core/analysis/numbers/matching.h"

namespace truelap::spans {
namespace {

/// A time with the first many digits fits by chance too easily to be matched; with the second, it hardly can.
constexpr int short_digits = 3, convincing_digits = 5;

numbers::Series series_of(const work::RunIndex& index, const ReadSequence& sequence,
                          const Candidate& candidate) {
  const Trace& trace = index.trace();
  const std::vector<ReadPair> pairs = pair_reads(sequence, candidate.start, candidate.stop).pairs;
  numbers::Series series{.slack = numbers::slack_of(trace.clocks[sequence.clock].kind)};
  if (pairs.empty() || sequence.places[candidate.start].is_polling ||
      sequence.places[candidate.stop].is_polling)
    return series;
  constexpr std::size_t most_to_count = 1'000;  // Nobody prints more readings, each divided by its launches.
  for (const ReadPair pair : pairs) {
    series.values.push_back(trace.clock_reads[sequence.reads[pair.stop].id].value -
                            trace.clock_reads[sequence.reads[pair.start].id].value);
    if (pairs.size() <= most_to_count) {
      series.launches.push_back(
          sequence.count(index.calls(), work::CallList::launches, pair.start, pair.stop));
    }
  }
  if (candidate.score > 0) {
    const work::Submissions& submissions = *index.submitted_by(sequence.thread);
    series.divisors =
        numbers::loop_counts(submissions, submissions.of_calls(sequence.reads[pairs.back().start].next_call,
                                                               sequence.reads[pairs.back().stop].next_call));
  }
  return series;
}

/// Times with too few digits to be matched, such as "0.01 ms".
std::vector<const numbers::OutputNumber*> short_times(const numbers::OutputNumbers& output,
                                                      const std::vector<numbers::Match>& matches) {
  constexpr std::size_t most = 64;  // Among more, one agrees with anything.
  std::vector<bool> is_matched(output.numbers.size());
  for (const numbers::Match& match : matches) is_matched[match.number] = true;
  std::vector<const numbers::OutputNumber*> times;
  for (std::size_t index = 0; index < output.numbers.size() && times.size() < most; ++index) {
    const numbers::OutputNumber& number = output.numbers[index];
    if (!is_matched[index] && number.unit && number.digits <= short_digits) times.push_back(&number);
  }
  return times;
}

bool agrees_with_any(std::span<const numbers::Series> all, std::uint32_t series,
                     const std::vector<const numbers::OutputNumber*>& times) {
  const std::size_t count = all[series].values.size();
  if (count == 0 || times.empty()) return false;
  const std::array formulas{formula_of(all, series, numbers::Statistic::mean, 0, count),
                            formula_of(all, series, numbers::Statistic::sum, 0, count),
                            formula_of(all, series, numbers::Statistic::median, 0, count),
                            formula_of(all, series, numbers::Statistic::reading, count - 1, count)};
  return std::any_of(times.begin(), times.end(), [&](const numbers::OutputNumber* time) {
    return std::any_of(formulas.begin(), formulas.end(), [&](const numbers::Formula& formula) {
      return prints_as(formula, *time, time->unit.value_or(1s));
    });
  });
}

}  // namespace

void back_by_output(const work::RunIndex& index, const numbers::OutputNumbers& output, const Draft& draft,
                    std::vector<Reader>& readers) {
  if (output.numbers.empty() || readers.empty()) return;
  std::vector<numbers::Series> series;
  std::vector<Candidate*> owners;
  for (Reader& reader : readers) {
    for (Candidate& candidate : reader.candidates) {
      series.push_back(series_of(index, reader.sequence, candidate));
      owners.push_back(&candidate);
    }
  }
  for (const Stopwatch& stopwatch : draft.stopwatches) {
    series.emplace_back();
    for (const ReadingId id : stopwatch.readings) series.back().values.push_back(draft.readings[id].value);
    if (stopwatch.kind == StopwatchKind::host)
      series.back().slack = numbers::slack_of(index.trace().clocks[stopwatch.clock].kind);
  }
  const std::vector<numbers::Match> matches = match_numbers(output, series);
  for (const numbers::Match& match : matches) {
    if (match.formula.series >= owners.size()) continue;
    Candidate& candidate = *owners[match.formula.series];
    // A pair that looks like no stopwatch needs more than one short number.
    const bool is_weak = candidate.score <= 0 && output.numbers[match.number].digits < convincing_digits &&
                         match.formula.statistic != numbers::Statistic::reading;
    candidate.backing = std::max(candidate.backing,
                                 match.is_ambiguous || is_weak ? Backing::maybe_printed : Backing::printed);
  }
  const std::vector<const numbers::OutputNumber*> times = short_times(output, matches);
  for (std::uint32_t id = 0; id < owners.size(); ++id) {
    if (owners[id]->backing == Backing::none && owners[id]->score > 0 && agrees_with_any(series, id, times))
      owners[id]->backing = Backing::hinted;
  }
}

Timestamps::Timestamps(const numbers::OutputNumbers& scanned) {
  const std::string_view output = scanned.text;
  for (const numbers::OutputNumber& number : scanned.numbers) {
    if (number.digits > convincing_digits) precise_.push_back(number.value);
    const std::string_view text = output.substr(number.offset, 5);
    const auto is_digit = [&text](std::size_t at) {
      return std::isdigit(static_cast<unsigned char>(text[at])) != 0;
    };
    const bool is_minutes = number.offset > 0 && output[number.offset - 1] == ':' && number.length == 2 &&
                            text.size() == 5 && text[2] == ':';
    if (is_minutes && is_digit(3) && is_digit(4)) {
      seconds_.set((static_cast<std::size_t>(number.value) * 60 + (text[3] - '0') * 10 + (text[4] - '0')) %
                   zone_step);
    }
  }
  std::sort(precise_.begin(), precise_.end());
}

bool Timestamps::has_exactly(Duration value) const {
  const auto appears = [this](long double number, long double within) {
    const auto near = std::lower_bound(precise_.begin(), precise_.end(), number - within);
    return near != precise_.end() && *near <= number + within;
  };
  const auto is_printed_in = [&](Duration unit) {
    return appears(1.0L * ns(value) / ns(unit), 1000.0L / ns(unit));
  };
  return value > 1s && (std::any_of(numbers::time_units.begin(), numbers::time_units.end(), is_printed_in) ||
                        appears(ns(value % 1min) / 1e9L, 1e-6L));
}

bool Timestamps::has_second_of(Duration value) const {
  return value > 0s && seconds_.test(value / 1s % zone_step);
}

}  // namespace truelap::spans
