// What a chart shows, with nothing of how it is drawn. Times are in nanoseconds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/document/tone.h"
#include "core/model/time.h"

namespace truelap::document {

struct Axis {
  enum Unit : std::uint8_t { time, whole, plain };

  std::string label;
  Unit unit = time;
  bool logarithmic = false;
  bool from_zero = false;
  std::vector<std::string> names;  ///< If any, the labels of 0, 1, 2 and so on.

  std::optional<std::pair<double, double>> shown;  ///< If only a part of it is.

  std::string caption() const { return logarithmic ? label + " (log scale)" : label; }
};

struct Series {
  /// For `bins`, x holds the edges: one more than there are counts.
  enum Shape : std::uint8_t { bins, points, line, joined_points };

  std::string name;  ///< Empty to leave it out of the legend.
  Tone tone;
  Shape shape = points;
  int variant = 0;  ///< Picks a marker and a dash pattern, so that colour is never the only signal.
  std::vector<double> x;
  std::vector<double> y;
};

/// A labelled vertical line.
struct Rule {
  double x = 0;
  std::string label;
};

/// Series on two axes.
struct Plot {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Rule> rules;
};

struct LegendEntry {
  enum class Swatch : std::uint8_t { filled, hatched, dashed };

  std::string name;
  Tone tone;
  Swatch swatch = Swatch::filled;
};
using Legend = std::vector<LegendEntry>;

struct BarPiece {
  std::string name;
  Duration size{};
  Tone tone;
  bool hatched = false;  ///< It stands beside the bar's total, not in it.
};

struct Bar {
  std::string title;
  std::string detail;
  std::string total;
  std::string remark;  ///< Under the bar.
  std::vector<BarPiece> pieces;
  std::optional<Duration> ends_at;  ///< Where the total lies, if a negative part puts it short of the pieces.
  bool emphasised = false;
  bool off_scale = false;  ///< It would dwarf the others, so it runs off the end of their scale.
};

/// Stacked bars of time on one scale.
struct Bars {
  std::string title;
  std::vector<Bar> bars;
  Legend legend;

  /// The length of the scale.
  Duration longest() const;
};

struct Stretch {
  Interval interval;
  Tone tone;
  std::string name;  ///< Written on it where there is room.
};

struct Lane {
  std::string name;
  std::vector<Stretch> stretches;
  bool hatched = false;
};

/// A piece of timeline.
struct Lanes {
  std::string title;
  Interval visible;  ///< Not empty.
  std::vector<Lane> lanes;
  Legend legend;
};

/// Time by call stack. Each box lies within the one that holds it, a level down.
struct Flame {
  struct Box {
    std::string name;
    std::string detail;
    Tone tone;
    int level = 0;
    Duration start{};
    Duration size{};
    std::string file;
    std::uint32_t line = 0;
  };

  std::string title;
  std::vector<Box> boxes;  ///< The first holds all. Empty if there is no time to show.
  Legend legend;
};

}  // namespace truelap::document
