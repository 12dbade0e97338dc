#include "core/analysis/printed/quotes.h"

#include <algorithm>
#include <cctype>

#include "core/model/text.h"

namespace truelap::printed {
namespace {

/// Among more untraced times, one agrees with any stopwatch by chance.
constexpr std::size_t most_loose_numbers = 64;

bool is_digit(char letter) {
  return std::isdigit(static_cast<unsigned char>(letter)) != 0;
}

bool is_forecast(const std::string& line) {
  const std::string words = " " + lower_case(line);
  return std::ranges::any_of(std::array{" eta", "remaining", " left"},
                             [&words](const char* word) { return words.find(word) != words.npos; });
}

/// What a program is likeliest to print of a stopwatch.
std::vector<numbers::Formula> figures_of(const spans::Spans& spans, const spans::Stopwatch& stopwatch) {
  std::array<numbers::Series, 1> series;
  for (const spans::ReadingId id : stopwatch.readings) series[0].values.push_back(spans.readings[id].value);
  const std::size_t count = stopwatch.readings.size();
  using enum numbers::Statistic;
  return {formula_of(series, 0, mean, 0, count), formula_of(series, 0, sum, 0, count),
          formula_of(series, 0, reading, count - 1, count)};
}

}  // namespace

std::string caption_at(std::string_view output, std::size_t offset, int lines_up) {
  constexpr std::size_t longest_line = 400,
                        longest_caption = 48;  // It shares a line with a place and a timer.
  std::string_view line;
  for (std::string_view before = output.substr(0, offset); lines_up-- >= 0;) {
    line = before.substr(before.size() - std::min(before.size(), longest_line));
    line.remove_prefix(line.find_last_of("\r\n") + 1);
    before.remove_suffix(std::min(before.size(), line.size() + 1));
  }
  for (std::size_t at = 1; at + 1 < line.size(); ++at) {
    if (line[at] != '.' || !is_digit(line[at - 1]) || !is_digit(line[at + 1])) continue;
    line = line.substr(0, line.find_last_not_of("0123456789", at - 1) + 1);
  }

  std::string caption;
  for (const char letter : line) {
    const bool is_space = std::isspace(static_cast<unsigned char>(letter)) != 0;
    if (letter == '=' && caption.ends_with(' ')) caption.pop_back();
    if (!is_space || (!caption.empty() && caption.back() != ' ' && caption.back() != '='))
      caption += is_space ? ' ' : letter;
  }
  constexpr const char* trimmings = " :=,;|-*#>\"";
  caption.erase(caption.find_last_not_of(trimmings) + 1);
  caption.erase(0, caption.find_first_not_of(trimmings));
  return shortened(caption, longest_caption);
}

std::vector<Quote> quotes_of(const spans::Spans& spans, const numbers::OutputNumbers& output,
                             const std::vector<PrintedNumber>& printed) {
  std::vector<Quote> quotes(spans.stopwatches.size());
  std::vector<bool> is_traced(quotes.size());
  for (const PrintedNumber& number : printed) {
    if (!is_traced[number.stopwatch])
      quotes[number.stopwatch].caption = caption_at(output.text, number.offset);
    is_traced[number.stopwatch] = true;
  }

  std::vector<const numbers::OutputNumber*> loose;
  for (const numbers::OutputNumber& number : output.numbers) {
    if (number.unit && !is_forecast(output.lines[number.line]) &&
        !std::ranges::binary_search(printed, number.offset, {}, &PrintedNumber::offset))
      loose.push_back(&number);
  }
  if (loose.empty() || loose.size() > most_loose_numbers) return quotes;

  std::vector<std::pair<spans::StopwatchId, std::vector<numbers::Formula>>> open;
  for (spans::StopwatchId id = 0; id < quotes.size(); ++id) {
    if (!is_traced[id] && spans.stopwatches[id].owner == spans::Owner::user)
      open.emplace_back(id, figures_of(spans, spans.stopwatches[id]));
  }
  // A zero agrees with every short stopwatch, so the other numbers go first.
  std::stable_partition(loose.begin(), loose.end(), [](const auto* number) { return number->value != 0; });
  for (const numbers::OutputNumber* number : loose) {
    const Duration unit = number->unit.value_or(1s);
    const auto agrees = [&](const auto& one) {
      return std::ranges::any_of(one.second,
                                 [&](const auto& figure) { return prints_as(figure, *number, unit); });
    };
    const auto found = std::ranges::find_if(open, agrees);
    if (found == open.end()) continue;
    // Zeros fall to stopwatches in order, if there are as many of each.
    const auto is_zero = [](const auto* one) { return one->value == 0; };
    const auto claims =
        number->value == 0 ? std::count_if(std::ranges::find(loose, number), loose.end(), is_zero) : 1;
    if (std::count_if(found, open.end(), agrees) > claims) continue;
    Quote& quote = quotes[found->first];
    quote.caption = caption_at(output.text, number->offset);
    if (number->value == 0) {
      quote.zero = output.text.substr(number->offset, number->length);
      quote.last_digit = Duration{std::llround(number->step * ns(unit))};
    }
    open.erase(found);
  }
  return quotes;
}

}  // namespace truelap::printed
