#include "core/analysis/figures/figures.h"

#include <algorithm>
#include <cmath>

#include <numeric>
#include <set>
#include "core/analysis/figures/search.h"
#include "core/analysis/verdicts/rules.h"

namespace truelap::figures {
namespace {

using ledgers::Term;
using verdicts::Verdict;

/// A first call, or earlier work, is worth a word once it moves a time by one part in this many.
constexpr int first_call_parts = 10;

bool is_first_call(const verdicts::Reading& reading) {
  return !reading.steady && !reading.symptoms.paused;
}

/// What it would have read with a wait before each of its two reads, on a clock of elapsed time.
std::optional<Duration> mended(const verdicts::Reading& reading) {
  const ledgers::Symptoms symptoms = reading.symptoms;
  if (reading.verdict != Verdict::wrong && (!reading.has_ledger() || reading.own.operations() == 0))
    return reading.value;
  if (reading.failed || !reading.has_ledger() || symptoms.failed_launch || symptoms.none_ran ||
      symptoms.fault)
    return std::nullopt;
  const Duration elapsed = reading.value - reading.ledger[Term::clock];
  const Duration own = elapsed - reading.ledger[Term::backlog];
  return reading.missed == 0ns ? own : std::max(reading.own.busy, own + reading.missed);
}

Flaw flaw_of(const verdicts::Verdicts& verdicts, const verdicts::Stopwatch& stopwatch) {
  const verdicts::Reading typical = verdicts.readings[stopwatch.typical];
  if (stopwatch.owner == spans::Owner::library || stopwatch.verdict == Verdict::unknown) return Flaw::none;
  if (stopwatch.verdict == Verdict::wrong)
    return typical.missed > 0ns ? Flaw::missed_work : Flaw::wrong_reading;
  // A time since the start claims nothing, but a rate that is worked out from it does.
  if (stopwatch.whole_program && !stopwatch.times_submission && typical.missed > typical.value)
    return Flaw::missed_work;
  // One that also leaves work behind is a lap of a pipeline, and right for its rate.
  if (!stopwatch.makes_no_claim() && typical.missed == 0ns && typical.own.operations() > 0 &&
      first_call_parts * typical.ledger[Term::backlog] > typical.value)
    return Flaw::backlog;
  const bool has_first_call = std::ranges::any_of(
      stopwatch.readings, [&](spans::ReadingId one) { return is_first_call(verdicts.readings[one]); });
  return stopwatch.groups.empty() && has_first_call ? Flaw::first_call : Flaw::none;
}

/// Works figures out again from better readings.
class Corrector {
 public:
  Corrector(const verdicts::Verdicts& verdicts, const Search& search)
      : read_(search.series()),
        series_(verdicts.stopwatches.size()),
        flaws_(series_.size()),
        can_mend_(series_.size(), true),
        printed_singly_(series_.size()) {
    const auto note = [this](const Formula& time) {
      if (time.statistic == numbers::Statistic::reading) printed_singly_[time.series].insert(time.first);
    };
    for (const auto& time : search.times()) note(time.second);
    for (const Figure& figure : search.found()) note(figure.of);
    for (std::size_t id = 0; id < series_.size(); ++id) {
      const verdicts::Stopwatch& stopwatch = verdicts.stopwatches[id];
      flaws_[id] = flaw_of(verdicts, stopwatch);
      if (flaws_[id] == Flaw::none) continue;
      for (const spans::ReadingId one : stopwatch.readings) {
        const verdicts::Reading reading = verdicts.readings[one];
        const std::optional<Duration> value = flaws_[id] != Flaw::first_call ? mended(reading)
                                              : is_first_call(reading)
                                                  ? verdicts.readings[stopwatch.typical].value
                                                  : reading.value;
        can_mend_[id] = can_mend_[id] && value.has_value();
        series_[id].values.push_back(value.value_or(0ns));
      }
      series_[id].add_up();
    }
  }

  bool has_flaw(spans::StopwatchId stopwatch) const { return flaws_[stopwatch] != Flaw::none; }

  void correct(Figure& figure) const {
    const Formula against = figure.against.value_or(figure.of);
    const Better of = better(figure.of), other = better(against);
    // The graver flaw has the lower number.
    const bool is_others = of.flaw == Flaw::none || (other.flaw != Flaw::none && other.flaw < of.flaw);
    figure.flaw = is_others ? other.flaw : of.flaw;
    figure.stopwatch = is_others && other.flaw != Flaw::none ? against.series : figure.of.series;
    if (figure.flaw == Flaw::none) return;
    const auto time = [&figure](const Better& one, const Formula& printed) {
      return one.flaw == Flaw::first_call && figure.flaw != Flaw::first_call ? printed.nanoseconds
                                                                             : one.nanoseconds;
    };
    if (of.nanoseconds > 0 && other.nanoseconds > 0)
      figure.corrected = figure.value_at(time(of, figure.of), time(other, against));
  }

 private:
  struct Better {
    Flaw flaw = Flaw::none;
    double nanoseconds = 0;  ///< Zero if there is no telling.
  };

  /// One reading out of many is printed for its rank, if it is the largest, the smallest or the middle one.
  std::uint32_t reading_meant(const Formula& formula) const {
    constexpr std::size_t most_ranks = 3;
    const std::vector<Duration>&read = read_[formula.series].values, &better = series_[formula.series].values;
    const std::size_t printed = printed_singly_[formula.series].size();
    if (printed > most_ranks || read.size() <= 2 * printed || formula.first + 1 == read.size())
      return formula.first;
    const auto rank = static_cast<std::size_t>(
        std::ranges::count_if(read, [&](Duration one) { return one < read[formula.first]; }));
    if (rank != 0 && rank != read.size() - 1 && rank != read.size() / 2) return formula.first;
    std::vector<std::uint32_t> order(read.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(rank), {},
                             [&better](std::uint32_t one) { return better[one]; });
    return order[rank];
  }

  Better better(Formula formula) const {
    const Flaw flaw = flaws_[formula.series];
    // A first call that is printed by itself misleads nobody.
    if (flaw == Flaw::none || (flaw == Flaw::first_call && formula.end - formula.first == 1))
      return {Flaw::none, formula.nanoseconds};
    if (formula.statistic == numbers::Statistic::reading) {
      formula.first = reading_meant(formula);
      formula.end = formula.first + 1;
    }
    const double value = formula_of(series_, formula.series, formula.statistic, formula.first, formula.end)
                             .divided_by(formula.divisor)
                             .nanoseconds;
    if (!can_mend_[formula.series]) {
      const auto values =
          std::span(series_[formula.series].values).subspan(formula.first, formula.end - formula.first);
      if (std::ranges::find(values, 0ns) != values.end()) return {Flaw::wrong_reading, 0};
    }
    const int parts = flaw >= Flaw::backlog ? first_call_parts : verdicts::tolerance_parts;
    return parts * std::abs(value - formula.nanoseconds) > value ? Better{flaw, value}
                                                                 : Better{Flaw::none, formula.nanoseconds};
  }

  std::span<const numbers::Series> read_;
  std::vector<numbers::Series> series_;
  std::vector<Flaw> flaws_;
  std::vector<bool> can_mend_;
  std::vector<std::set<std::uint32_t>> printed_singly_;
};

}  // namespace

std::string_view name_of(Shape shape) {
  constexpr std::array names{"scaled", "rate", "quotient", "change"};
  return names[static_cast<std::size_t>(shape)];
}

std::string_view name_of(Support support) {
  constexpr std::array names{"", "rows", "number", "bytes-copied", "launches", "threads", "other-figure"};
  return names[static_cast<std::size_t>(support)];
}

std::string_view name_of(Flaw flaw) {
  constexpr std::array names{"", "missed-work", "wrong-reading", "backlog", "first-call"};
  return names[static_cast<std::size_t>(flaw)];
}

double Figure::value_at(double of_ns, double against_ns) const {
  switch (shape) {
    case Shape::scaled: return constant * of_ns;
    case Shape::rate: return constant / of_ns;
    case Shape::quotient: return constant * of_ns / against_ns;
    default: return constant * std::abs(of_ns - against_ns) / against_ns;
  }
}

std::optional<double> Figure::per_second(numbers::Quantity quantity) const {
  const numbers::Measure& measure = number.measure;
  if (shape != Shape::rate || measure.form != numbers::Form::rate || measure.quantity != quantity)
    return std::nullopt;
  return static_cast<double>(number.value) *
         std::pow(measure.is_binary ? 1024.0 : 1000.0, measure.thousands) * 1e9 /
         static_cast<double>(ns(measure.per));
}

std::vector<Figure> trace_figures(const verdicts::Verdicts& verdicts, const numbers::OutputNumbers& output,
                                  const std::vector<printed::PrintedNumber>& printed) {
  if (output.all.empty()) return {};
  Search search(*verdicts.ledgers, output, printed);
  find_comparisons(search);
  find_columns(search);
  find_supported(search);
  const Corrector corrector(verdicts, search);
  for (const auto& [index, time] : search.times()) {
    if (!corrector.has_flaw(time.series) || verdicts.stopwatches[time.series].whole_program) continue;
    const double constant = static_cast<double>(search.number(index).value) / time.nanoseconds;
    // The nearest power of ten is its unit, which few digits would blur.
    search.add(index, {.shape = Shape::scaled,
                       .constant = std::pow(10, std::round(std::log10(constant))),
                       .of = time,
                       .is_time = true});
  }
  std::vector<Figure> figures = search.found();
  for (Figure& figure : figures) corrector.correct(figure);
  std::erase_if(figures, [](const Figure& figure) { return figure.is_time && figure.flaw == Flaw::none; });
  std::ranges::sort(figures, {}, [](const Figure& figure) { return figure.number.offset; });
  return figures;
}

}  // namespace truelap::figures
