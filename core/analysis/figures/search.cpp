#include "core/analysis/figures/search.h"

#include <algorithm>

namespace truelap::figures {

Bounds constant_for(const OutputNumber& number, const Formula& time, Shape shape) {
  // Programs often work a figure out in floats, in several steps.
  constexpr double float_error = 3e-7;
  const auto [low, high] = printed_range(number, 1ns);
  const double least = std::max(time.nanoseconds - time.slack, 1e-3), most = time.nanoseconds + time.slack;
  const Bounds exact =
      shape == Shape::rate ? Bounds{low * least, high * most} : Bounds{low / most, high / least};
  return {exact.low * (1 - float_error), exact.high * (1 + float_error)};
}

Search::Search(const ledgers::Ledgers& ledgers, const numbers::OutputNumbers& output,
               const std::vector<printed::PrintedNumber>& printed)
    : spans_(*ledgers.spans),
      output_(output),
      series_(printed::series_of(ledgers)),
      taken_(output.all.size()) {
  for (std::uint32_t index = 0; index < output.all.size(); ++index)
    taken_[index] = !(output.all[index].value > 0);
  for (const printed::PrintedNumber& time : printed) {
    const auto index = static_cast<std::uint32_t>(
        std::ranges::lower_bound(output.all, time.offset, {}, &OutputNumber::offset) - output.all.begin());
    taken_[index] = true;
    const Formula formula = formula_of(series_, time.stopwatch, time.statistic, time.first, time.end);
    if (formula.nanoseconds > 0) times_[index] = formula.divided_by(time.divisor);
  }
  using enum numbers::Statistic;
  for (std::uint32_t id = 0; id < series_.size(); ++id) {
    const std::size_t count = series_[id].values.size();
    if (count == 1) plain_.push_back(formula_of(series_, id, reading, 0, 1));
    if (count < 2) continue;
    for (const numbers::Statistic statistic : {mean, sum, minimum, median})
      plain_.push_back(formula_of(series_, id, statistic, 0, count));
  }
  std::erase_if(plain_, [](const Formula& formula) { return formula.nanoseconds <= 0; });
}

std::pair<std::uint32_t, std::uint32_t> Search::line_of(std::uint32_t index) const {
  constexpr std::uint32_t farthest = 24;  // A longer line is a dump of data.
  std::uint32_t end = index + 1;
  while (end < output_.all.size() && end - index < farthest && number(end).field > 0) ++end;
  return {index - std::min(number(index).field, farthest), end};
}

Load Search::load_of(const Formula& formula) {
  const spans::ReadingId id = spans_.stopwatches[formula.series].readings[formula.end - 1];
  const auto [known, is_new] = loads_.try_emplace(id);
  const spans::Reading& reading = spans_.readings[id];
  const work::Submissions& submitted = spans_.submissions(reading);
  const work::Positions own = submitted.of_calls(reading.first_call, reading.end_call);
  Load& load = known->second;
  constexpr std::uint32_t most_operations = 100'000;  // Keeps a span round the whole run cheap.
  if (is_new && own.end - own.first < most_operations && spend((own.end - own.first) / 8)) {
    for (std::uint32_t at = own.first; at < own.end; ++at) {
      const Work& work = spans_.trace().works[submitted[at].work];
      const auto volume = [](const auto& sides) { return 1.0 * sides[0] * sides[1] * sides[2]; };
      load.launches += is_kernel_time(work.kind);
      load.threads += volume(work.grid) * volume(work.block);
      if (!is_kernel_time(work.kind)) load.bytes_copied += static_cast<double>(work.bytes);
    }
  }
  const double share = (formula.statistic == numbers::Statistic::sum ? formula.end - formula.first : 1.0) /
                       static_cast<double>(formula.divisor);
  return {load.bytes_copied * share, load.launches * share, load.threads * share};
}

void Search::add(std::uint32_t index, Figure figure) {
  taken_[index] = true;
  figure.number = number(index);
  figure.text = text_of(output_, figure.number);
  figure.label = output_.lines[figure.number.line];
  found_.push_back(std::move(figure));
}

}  // namespace truelap::figures
