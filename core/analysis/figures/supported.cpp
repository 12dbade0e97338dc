// One number fits any constant. It is traced only if that constant is an amount that the run bears out.

#include <algorithm>
#include <cmath>

#include "core/analysis/figures/search.h"
#include "core/analysis/numbers/matching.h"

namespace truelap::figures {
namespace {

using numbers::Quantity;

/// Of a false match for one number. Beside its own time, a rate is all but sure to come from that.
constexpr double risk_beside_a_time = 0.02, risk_alone = 0.002;
/// Accesses for each element, times its size.
constexpr std::array<double, 8> bytes_an_element{1, 2, 4, 8, 12, 16, 24, 32};
constexpr double most_for_a_thread = 1 << 14;

struct Amount {
  double value = 0;
  Support support = Support::number;
};

/// What one of its unit may be in nanoseconds. Programs mix the two kinds of "giga".
std::vector<double> worths_of(const OutputNumber& number) {
  const numbers::Measure& measure = number.measure;
  if (number.unit) return {static_cast<double>(ns(*number.unit))};
  const double per = static_cast<double>(ns(measure.per)),
               decimal = std::pow(1000.0, measure.thousands) / per,
               binary = std::pow(1024.0, measure.thousands) / per;
  if (measure.thousands == 0 || measure.quantity != Quantity::bytes) return {decimal};
  return measure.is_binary ? std::vector{binary} : std::vector{decimal, binary, binary * 1000 / 1024};
}

/// "512 MiB". The other kind of "mega" is among the worths of the rate.
double bytes_in_unit_after(const numbers::OutputNumbers& output, const OutputNumber& number) {
  std::string_view unit = std::string_view(output.text).substr(number.offset + number.length, 4);
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  const std::size_t prefix =
      unit.size() < 2 ? std::string_view::npos : std::string_view("KMGT").find(unit[0]);
  if (prefix == std::string_view::npos || (unit[1] != 'B' && unit.substr(1, 2) != "iB")) return 1;
  return std::pow(unit[1] == 'i' ? 1024.0 : 1000.0, prefix + 1);
}

class SupportFinder {
 public:
  SupportFinder(Search& search, std::uint32_t index)
      : search_(search), index_(index), number_(search.number(index)) {}

  /// By the amounts of the run itself, or else by the constants of the figures that were found.
  void find(std::span<const Figure> earlier) {
    std::vector<Formula> beside;
    const auto [first, end] = search_.line_of(index_);
    for (auto time = search_.times().lower_bound(first); time != search_.times().end() && time->first < end;
         ++time)
      beside.push_back(time->second);
    if (beside.empty() || !find_among(beside, earlier, risk_beside_a_time)) {
      // A rate often has the line after its time.

      const auto after = search_.times().lower_bound(first);
      if (after != search_.times().begin() && find_among({std::prev(after)->second}, earlier, risk_alone))
        return;
      find_among(search_.plain_formulas(), earlier, risk_alone);
    }
  }

 private:
  Shape shape() const { return number_.unit ? Shape::scaled : Shape::rate; }

  std::vector<Amount> amounts_for(const Formula& time) {
    const Quantity quantity = number_.measure.quantity;
    std::vector<double> rounds{1};
    for (const std::uint64_t count : search_.series()[time.series].divisors) {
      if (time.divisor == 1) rounds.push_back(static_cast<double>(count));
    }
    if (time.statistic == numbers::Statistic::sum) rounds.push_back(time.end - time.first);
    std::vector<Amount> amounts;
    const auto [first, end] = search_.line_of(index_);
    for (std::uint32_t other = first; other < end; ++other) {
      const double count =
          static_cast<double>(search_.number(other).value) *
          (quantity == Quantity::bytes ? bytes_in_unit_after(search_.output(), search_.number(other)) : 1);
      if (other == index_ || !search_.number(other).is_integer || count < 2) continue;
      if (number_.unit) {
        amounts.insert(amounts.end(), {{count}, {1 / count}});
        continue;
      }
      for (const double round : rounds) {
        amounts.push_back({count * round});
        if (quantity == Quantity::flops)
          amounts.insert(amounts.end(), {{2 * count * round}, {2 * count * count * count * round}});
        for (const double size :
             std::span(bytes_an_element).subspan(quantity == Quantity::bytes ? 1 : bytes_an_element.size()))
          amounts.push_back({count * size * round});
      }
    }
    if (number_.unit) return amounts;
    const Load load = search_.load_of(time);
    if (quantity == Quantity::bytes)
      amounts.insert(amounts.end(), {{load.bytes_copied, Support::bytes_copied},
                                     {2 * load.bytes_copied, Support::bytes_copied}});
    if (quantity == Quantity::items) {
      amounts.push_back({load.threads, Support::threads});
      for (const double round : rounds) amounts.push_back({round, Support::launches});
      return amounts;
    }
    for (double each = 1; each <= most_for_a_thread; each *= 2)
      amounts.insert(amounts.end(),
                     {{load.threads * each, Support::threads}, {load.threads * each * 3, Support::threads}});
    return amounts;
  }

  /// The constants that would be believed, each once.
  std::vector<Amount> constants_for(const Formula& time, std::span<const Figure> earlier) {
    std::vector<Amount> constants;
    for (const Figure& figure : earlier) {
      if (figure.shape == shape() && figure.number.measure.form == number_.measure.form)
        constants.push_back({figure.constant, Support::other_figure});
    }
    for (const Amount& amount : earlier.empty() ? amounts_for(time) : std::vector<Amount>{}) {
      for (const double worth : worths_of(number_))
        constants.push_back({amount.value / worth, amount.support});
    }
    std::ranges::stable_sort(constants, {}, &Amount::value);
    const auto same = [](const Amount& a, const Amount& b) { return b.value - a.value <= 1e-9 * a.value; };
    constants.erase(std::unique(constants.begin(), constants.end(), same), constants.end());
    return constants;
  }

  bool find_among(const std::vector<Formula>& times, std::span<const Figure> earlier, double risk) {
    double chance = 0;
    std::optional<Figure> found;
    for (const Formula& time : times) {
      const Bounds fitted = constant_for(number_, time, shape());
      const std::vector<Amount> constants = constants_for(time, earlier);
      if (!search_.spend(constants.size() + 1)) return false;
      for (const Amount& constant : constants) {
        if (constant.value > fitted.low / 10 && constant.value < fitted.high * 10)
          chance += fitted.relative_width() / numbers::spread_of_times;
        if (!fitted.holds(constant.value)) continue;
        if (found && found->of.series != time.series) return false;
        if (!found)
          found =
              Figure{.shape = shape(), .constant = constant.value, .support = constant.support, .of = time};
      }
    }
    if (!found || chance > risk) return false;
    search_.add(index_, std::move(*found));
    return true;
  }

  Search& search_;
  std::uint32_t index_;
  const OutputNumber& number_;
};

}  // namespace

void find_supported(Search& search) {
  constexpr std::size_t most_earlier = 16;
  for (const bool by_other_figures : {false, true}) {
    const std::size_t known = by_other_figures ? std::min(search.found().size(), most_earlier) : 0;
    const std::vector<Figure> earlier(search.found().end() - static_cast<std::ptrdiff_t>(known),
                                      search.found().end());
    for (std::uint32_t index = 0; index < search.output().all.size() && by_other_figures == (known > 0);
         ++index) {
      const OutputNumber& number = search.number(index);
      if (!search.taken()[index] && (number.unit || number.measure.form == numbers::Form::rate) &&
          search.spend())
        SupportFinder(search, index).find(earlier);
    }
  }
}

}  // namespace truelap::figures
