#include "core/document/axes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/model/text.h"

namespace truelap::document {
namespace {

/// Of the data's range, on each side, so that no mark sits on the frame.
constexpr double linear_margin = 0.08, logarithmic_margin = 0.06;
/// Over a smaller ratio, round steps label a logarithmic axis better than powers do.
constexpr double least_ratio_for_powers = 8;
/// The room that a tick is given, which short names can share.
constexpr std::size_t letters_a_tick = 13;

Scale scale_over(const Plot& plot, const Axis& axis, std::vector<double> Series::*values) {
  if (axis.shown) return {axis.shown->first, axis.shown->second, axis.logarithmic};
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();
  for (const Series& series : plot.series) {
    for (std::size_t at = 0; at < (series.*values).size(); ++at) {
      const double value = (series.*values)[at];
      const std::optional<std::pair<double, double>>& part = plot.x.shown;
      const bool is_aside =
          part && (series.x[at + (series.shape == Series::bins && at + 1 < series.x.size())] < part->first ||
                   series.x[at] > part->second);
      if (is_aside || (axis.logarithmic && value <= 0)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  if (low > high) return {};
  if (!axis.names.empty()) return {-0.6, static_cast<double>(axis.names.size()) - 0.4};
  if (axis.logarithmic) {
    const double margin = std::max(std::pow(high / low, logarithmic_margin), 1.001);
    // Counts start just under one, so that a bin of one shows.
    return {axis.from_zero ? 0.6 : low / margin, high * std::max(margin, axis.from_zero ? 1.5 : 1), true};
  }
  if (axis.from_zero) low = std::min(low, 0.0);
  const double margin = high > low ? (high - low) * linear_margin : std::max(1.0, std::abs(high) / 100);
  return {axis.from_zero && low == 0 ? 0 : low - margin, high + margin};
}

std::string label_of(const Axis& axis, double tick, double magnitude) {
  const auto whole = std::llround(tick);
  if (!axis.names.empty()) return whole >= 0 && whole < std::ssize(axis.names) ? axis.names[whole] : "";
  if (axis.unit != Axis::time) return fmt::format("{:.12g}", tick);
  return whole == 0 ? "0" : format_exact(Duration{whole}, Duration{std::llround(magnitude)});
}

Scale with_ticks(Scale scale, const Axis& axis, int most) {
  if (scale.logarithmic && scale.high > least_ratio_for_powers * scale.low) {
    const double decades = std::log10(scale.high / scale.low);
    const int stride = static_cast<int>(decades / most) + 1;
    for (auto power = static_cast<int>(std::floor(std::log10(scale.low))); std::pow(10, power) <= scale.high;
         power += stride) {
      for (const double multiple : {1, 2, 5}) {
        const double tick = multiple * std::pow(10, power);
        if ((multiple == 1 || 3 * decades <= most) && (power >= 0 || axis.unit == Axis::plain) &&
            scale.contains(tick))
          scale.ticks.push_back({tick, label_of(axis, tick, tick)});
      }
    }
    return scale;
  }
  if (!axis.names.empty()) {
    const std::size_t longest = std::ranges::max(axis.names, {}, &std::string::size).size();
    most = std::max(1, static_cast<int>(most * letters_a_tick / (longest + 2)));
  }
  const double least = std::max((scale.high - scale.low) / most, axis.unit == Axis::plain ? 0.0 : 1.0);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double step = decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
  const double first = std::ceil(scale.low / step);
  for (int count = 0; count <= most && (first + count) * step <= scale.high; ++count) {
    const double tick = (first + count) * step;
    scale.ticks.push_back({tick, label_of(axis, tick, std::max(std::abs(scale.low), std::abs(scale.high)))});
  }
  return scale;
}

}  // namespace

double Scale::fraction(double value) const {
  return logarithmic ? std::log(std::max(value, low) / low) / std::log(high / low)
                     : (value - low) / (high - low);
}

Scale x_scale(const Plot& plot, int most_ticks) {
  return with_ticks(scale_over(plot, plot.x, &Series::x), plot.x, most_ticks);
}

Scale y_scale(const Plot& plot, int most_ticks) {
  Scale scale = scale_over(plot, plot.y, &Series::y);
  if (!plot.rules.empty()) scale.high *= plot.y.logarithmic ? 3 : 1.25;
  return with_ticks(scale, plot.y, most_ticks);
}

Duration Bars::longest() const {
  Duration most = 1ns;
  for (const Bar& bar : bars) {
    Duration length{};
    for (const BarPiece& piece : bar.pieces) length += piece.size;
    if (!bar.off_scale) most = std::max(most, length);
  }
  return std::ranges::any_of(bars, &Bar::off_scale) ? most + most / 4 : most;
}

}  // namespace truelap::document
