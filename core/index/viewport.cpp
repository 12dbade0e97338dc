#include "core/index/viewport.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "core/model/text.h"

namespace truelap::index {
namespace {

Duration scaled(Duration duration, double factor) {
  const auto limit = static_cast<double>(ns(latest_time - earliest_time));
  return Duration{std::llround(std::clamp(static_cast<double>(ns(duration)) * factor, -limit, limit))};
}

std::int64_t floor_to(std::int64_t value, std::int64_t step) {
  return value - ((value % step) + step) % step;
}

std::int64_t round_step(std::int64_t least) {
  for (std::int64_t decade = 1;; decade *= 10) {
    for (const int multiple : {1, 2, 5}) {
      if (decade * multiple >= least) return decade * multiple;
    }
  }
}

}  // namespace

Duration Viewport::duration_of(double pixels) const {
  return scaled(view.length(), pixels / width);
}

Interval zoomed(Interval view, Time anchor, double factor) {
  const Duration length = std::max(shortest_view, scaled(view.length(), factor));
  const double reached = static_cast<double>(ns(length)) / static_cast<double>(ns(view.length()));
  const Time start = anchor - scaled(anchor - view.start, reached);
  return {start, start + length};
}

Interval padded(Interval interval, double fraction) {
  const Duration margin =
      std::max(scaled(interval.length(), fraction), (shortest_view - interval.length() + 1ns) / 2);
  return {interval.start - margin, interval.end + margin};
}

Interval confined(Interval view, Interval bounds) {
  const Duration length = std::min(view.length(), bounds.length());
  const Time start = std::clamp(view.start, bounds.start, bounds.end - length);
  return {start, start + length};
}

Interval hull(Interval first, Interval second) {
  return {std::min(first.start, second.start), std::max(first.end, second.end)};
}

Ruler ruler_of(const Viewport& viewport, int least_pixels_apart) {
  const Interval view = viewport.view;
  const std::int64_t step = round_step(ns(viewport.duration_of(least_pixels_apart)));
  Ruler ruler;
  // Times of up to four digits read well as they are.
  if (std::abs(ns(view.end)) / step >= 2000) {
    std::int64_t period = 10;
    while (period < ns(view.length())) period *= 10;
    ruler.origin = time_at(floor_to(ns(view.start), period));
  }
  const char* sign = ruler.origin == Time{} ? "" : "+";
  for (Time time = time_at(floor_to(ns(view.start) + step - 1, step)); time <= view.end;
       time += Duration{step}) {
    ruler.ticks.push_back({time, sign + format_exact(time - ruler.origin, view.end - ruler.origin)});
  }
  return ruler;
}

}  // namespace truelap::index
