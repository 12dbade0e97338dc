#include "core/analysis/figures/figures.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/figures/search.h"
#include "core/analysis/verdicts/rules.h"

namespace truelap::figures {
namespace {

using ledgers::Term;
using verdicts::Verdict;

/// A first call is worth a word once it moves a mean by one part in this many.
constexpr int first_call_parts = 10;

/// What it would have read with a wait before each of its two reads, on a clock of elapsed time.
std::optional<Duration> mended(const verdicts::Reading& reading) {
  const ledgers::Symptoms symptoms = reading.symptoms;
  if (reading.verdict != Verdict::wrong) return reading.value;
  if (reading.failed || !reading.has_ledger() || symptoms.failed_launch || symptoms.none_ran ||
      symptoms.fault)
    return std::nullopt;
  const Duration elapsed = reading.value - reading.ledger[Term::clock];
  return reading.missed == 0ns
             ? elapsed
             : std::max(reading.own.busy, elapsed - reading.ledger[Term::backlog] + reading.missed);
}

/// Works figures out again from better readings.
class Corrector {
 public:
  explicit Corrector(const verdicts::Verdicts& verdicts)
      : series_(verdicts.stopwatches.size()), flaws_(series_.size()), can_mend_(series_.size(), true) {
    for (std::size_t id = 0; id < series_.size(); ++id) {
      const verdicts::Stopwatch& stopwatch = verdicts.stopwatches[id];
      const verdicts::Reading typical = verdicts.readings[stopwatch.typical];
      const auto is_first_call = [&](spans::ReadingId one) {
        return !verdicts.readings[one].steady && !verdicts.readings[one].symptoms.paused;
      };
      if (stopwatch.owner == spans::Owner::library) continue;
      if (stopwatch.verdict == Verdict::wrong) {
        flaws_[id] = typical.missed > 0ns ? Flaw::missed_work : Flaw::wrong_reading;
      } else if (stopwatch.groups.empty() && std::ranges::any_of(stopwatch.readings, is_first_call)) {
        flaws_[id] = Flaw::first_call;
      } else {
        continue;
      }
      for (const spans::ReadingId one : stopwatch.readings) {
        const std::optional<Duration> value = flaws_[id] != Flaw::first_call ? mended(verdicts.readings[one])
                                              : is_first_call(one)           ? typical.value
                                                                             : verdicts.readings[one].value;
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

  Better better(const Formula& formula) const {
    const Flaw flaw = flaws_[formula.series];
    // A first call that is printed by itself misleads nobody.
    if (flaw == Flaw::none || (flaw == Flaw::first_call && formula.end - formula.first == 1))
      return {Flaw::none, formula.nanoseconds};
    const double value = formula_of(series_, formula.series, formula.statistic, formula.first, formula.end)
                             .divided_by(formula.divisor)
                             .nanoseconds;
    if (!can_mend_[formula.series]) {
      const auto values =
          std::span(series_[formula.series].values).subspan(formula.first, formula.end - formula.first);
      if (std::ranges::find(values, 0ns) != values.end()) return {Flaw::wrong_reading, 0};
    }
    const int parts = flaw == Flaw::first_call ? first_call_parts : verdicts::tolerance_parts;
    return parts * std::abs(value - formula.nanoseconds) > value ? Better{flaw, value}
                                                                 : Better{Flaw::none, formula.nanoseconds};
  }

  std::vector<numbers::Series> series_;
  std::vector<Flaw> flaws_;
  std::vector<bool> can_mend_;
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
  constexpr std::array names{"", "missed-work", "wrong-reading", "first-call"};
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
  const Corrector corrector(verdicts);
  for (const auto& [index, time] : search.times()) {
    if (!corrector.has_flaw(time.series)) continue;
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
