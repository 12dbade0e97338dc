#pragma once

#include <string>
#include <vector>

#include "core/model/time.h"

namespace truelap::index {

/// Maps a stretch of time to pixels. Times are subtracted as integers before they meet floating point, so a
/// nanosecond is as sharp an hour into a trace as at its start.
struct Viewport {
  Interval view{time_at(0), time_at(1)};  ///< Never empty.
  int width = 1;

  double pixels_per_ns() const { return width / static_cast<double>(ns(view.length())); }
  double x_of(Time time) const { return static_cast<double>(ns(time - view.start)) * pixels_per_ns(); }
  Duration duration_of(double pixels) const;
  Time time_of(double x) const { return view.start + duration_of(x); }
};

constexpr Duration shortest_view = 10ns;

/// `view` scaled by `factor`, with `anchor` kept at the same place on screen.
Interval zoomed(Interval view, Time anchor, double factor);

/// `interval` with `fraction` of its length added on each side, and at least `shortest_view` long.
Interval padded(Interval interval, double fraction);

/// `view` moved, and shortened if it must be, to lie inside `bounds`.
Interval confined(Interval view, Interval bounds);

Interval hull(Interval first, Interval second);

/// Round times to label, each written as its distance from `origin` so that deep zooms stay short.
struct Ruler {
  struct Tick {
    Time time;
    std::string label;
  };
  Time origin{};
  std::vector<Tick> ticks;
};

Ruler ruler_of(const Viewport& viewport, int least_pixels_apart);

}  // namespace truelap::index
