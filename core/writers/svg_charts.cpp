#include "core/writers/svg_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/document/axes.h"
#include "core/model/text.h"
#include "core/writers/escape.h"

namespace truelap::writers {
namespace {

using namespace document;

// In pixels. Two plots fit side by side.
constexpr double full_width = 960;
constexpr double half_width = 476;
constexpr double axis_left = 76;
constexpr double letter_width = 6.5;
constexpr double line_height = 16;

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

class Canvas {
 public:
  explicit Canvas(double width) : width_(width) {}

  /// `paint` holds further attributes.
  void path(const std::string& steps, Tone tone, std::string_view paint = R"x(fill="var(--tone)")x") {
    if (!steps.empty()) body_ += fmt::format(R"(<path d="{}" {} {}/>)", steps, tone_attribute(tone), paint);
  }

  static std::string outline(Box box) {
    return fmt::format("M{:.1f} {:.1f}h{:.1f}v{:.1f}h{:.1f}z", box.x, box.y, box.width, box.height,
                       -box.width);
  }

  void fill(const std::string& steps, Tone tone, bool hatched = false) {
    path(steps, tone);
    if (hatched) path(steps, tone, R"x(fill="url(#hatch)")x");
  }

  void rule(double x, double y, double to_x, double to_y) {
    body_ += fmt::format(R"(<path class="rule" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", x, y, to_x, to_y);
  }

  void text(double x, double y, std::string_view words, std::string_view anchor = "start") {
    if (words.empty()) return;
    body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                         html_text(words));
  }

  /// Ends the figure with its legend, from `y` down.
  std::string finish(double y, std::string_view caption, const Legend& legend) {
    double x = axis_left;
    for (const LegendEntry& entry : legend) {
      const double width = 28 + letter_width * entry.name.size();
      if (x == axis_left || x + width > width_) std::tie(x, y) = std::pair(axis_left, y + line_height);
      fill(outline({x, y - 10, 11, 11}), entry.tone, entry.swatch == LegendEntry::Swatch::hatched);
      text(x + 15, y, entry.name);
      x += width;
    }
    return fmt::format(
        R"(<figure><figcaption>{2}</figcaption><svg role="img" aria-label="{2}" width="{0}" height="{1}" )"
        R"(viewBox="0 0 {0} {1}">{3}</svg></figure>)",
        width_, y + 6, html_text(caption), body_);
  }

 private:
  double width_;
  std::string body_;
};

struct Frame {
  Box box;
  Scale across;
  Scale up;

  double x(double value) const { return box.x + across.fraction(value) * box.width; }
  double y(double value) const { return box.y + (1 - up.fraction(value)) * box.height; }
};

void draw_series(Canvas& canvas, const Frame& frame, const Series& series) {
  constexpr std::array dashes{"none", "5 3", "1.5 2.5", "5 2 1.5 2"};
  const std::string pen =
      fmt::format(R"x(stroke="var(--tone)" stroke-dasharray="{}")x", dashes[series.variant % dashes.size()]);
  std::string steps;
  if (series.shape == Series::bins) {
    for (std::size_t bin = 0; bin < series.y.size(); ++bin) {
      if (series.y[bin] == 0) continue;
      const double left = frame.x(series.x[bin]), top = frame.y(series.y[bin]);
      steps += Canvas::outline({left, top, frame.x(series.x[bin + 1]) - left, frame.y(frame.up.low) - top});
    }
    return canvas.path(steps, series.tone, pen + R"x( fill="var(--tone)" fill-opacity=".35")x");
  }
  // One mark for each small square that holds any point: no outlier is lost, and the size is bounded.
  constexpr double square = 3;
  std::set<std::pair<int, int>> squares;
  std::string marks;
  for (std::size_t at = 0; at < series.x.size(); ++at) {
    if (!frame.across.contains(series.x[at]) || !frame.up.contains(series.y[at])) continue;
    const double x = frame.x(series.x[at]), y = frame.y(series.y[at]);
    if (!squares.emplace(x / square, y / square).second) continue;
    steps += fmt::format("{}{:.1f} {:.1f}", steps.empty() ? 'M' : 'L', x, y);
    marks += fmt::format("M{:.0f} {:.0f}h0", x, y);
  }
  if (series.shape != Series::points) canvas.path(steps, series.tone, pen + R"( fill="none")");
  if (series.shape == Series::line) return;
  canvas.path(marks, series.tone,
              fmt::format(R"x(stroke="var(--tone)" stroke-width="{}" stroke-linecap="{}" opacity=".8")x",
                          squares.size() > 60 ? 3 : 6, series.variant % 2 == 0 ? "round" : "square"));
}

/// Colours that share a pixel are stacked in it, so an idle GPU never looks busy.
void draw_lane(Canvas& canvas, const Lane& lane, Interval visible, Box box) {
  const int pixels = static_cast<int>(box.width);
  const auto place = [&](Time time) {
    return std::clamp(static_cast<double>(ns(time - visible.start)) / ns(visible.length()), 0.0, 1.0) *
           pixels;
  };
  std::map<Tone, std::vector<double>> covers;
  for (const Stretch& stretch : lane.stretches) {
    const double from = place(stretch.interval.start), to = place(stretch.interval.end);
    std::vector<double>& shares = covers.try_emplace(stretch.tone, pixels).first->second;
    for (int pixel = static_cast<int>(from); pixel < std::min<double>(to, pixels); ++pixel)
      shares[pixel] += std::min<double>(to, pixel + 1) - std::max<double>(from, pixel);
  }
  std::vector<double> used(pixels);
  for (const auto& [tone, shares] : covers) {
    const auto column = [&, &own = shares](int pixel) {
      return std::pair{std::round(used[pixel] * box.height),
                       std::round(std::min(1.0, used[pixel] + own[pixel]) * box.height)};
    };
    std::string steps;
    for (int first = 0, end = 1; first < pixels; first = end++) {
      while (end < pixels && column(end) == column(first)) ++end;
      const auto [bottom, top] = column(first);
      if (top > bottom)
        steps += Canvas::outline({box.x + first, box.y + box.height - top, 1.0 * end - first, top - bottom});
    }
    canvas.fill(steps, tone, lane.hatched);
    for (int pixel = 0; pixel < pixels; ++pixel) used[pixel] = std::min(1.0, used[pixel] + shares[pixel]);
  }
}

}  // namespace

std::string tone_attribute(Tone tone) {
  return fmt::format(R"(style="--light:#{:06x};--dark:#{:06x}")", tone.light, tone.dark);
}

std::string svg_figure(const Plot& plot) {
  const Frame frame{{axis_left, 22, half_width - axis_left - 24, 130}, x_scale(plot, 5), y_scale(plot, 5)};
  const Box& box = frame.box;
  const double base = box.y + box.height;
  Canvas canvas(half_width);
  canvas.text(0, 12, plot.y.caption());
  for (const Tick& tick : frame.up.ticks) {
    canvas.rule(box.x, frame.y(tick.value), box.x + box.width, frame.y(tick.value));
    canvas.text(box.x - 8, frame.y(tick.value) + 4, tick.label, "end");
  }
  canvas.rule(box.x, base, box.x + box.width, base);
  for (const Tick& tick : frame.across.ticks) {
    canvas.rule(frame.x(tick.value), base, frame.x(tick.value), base + 4);
    canvas.text(frame.x(tick.value), base + line_height, tick.label, "middle");
  }
  canvas.text(box.x + box.width / 2, base + 2 * line_height, plot.x.caption(), "middle");
  Legend legend;
  for (const Series& series : plot.series) {
    draw_series(canvas, frame, series);
    if (!series.name.empty()) legend.push_back({series.name, series.tone});
  }
  double label_y = box.y;
  for (const Rule& rule : plot.rules) {
    const double x = frame.x(rule.x);
    const bool is_right = frame.across.fraction(rule.x) > 0.5;
    canvas.path(fmt::format("M{:.1f} {}V{}", x, box.y, base), tone::neutral,
                R"x(stroke="var(--tone)" stroke-dasharray="1.5 2.5")x");
    canvas.text(x + (is_right ? -4 : 4), label_y += 12, rule.label, is_right ? "end" : "start");
  }
  return canvas.finish(base + 2 * line_height, plot.title, legend);
}

std::string svg_figure(const Bars& bars) {
  constexpr double titles_width = 330, totals_width = 80;
  constexpr std::size_t longest_title = (titles_width - 30) / letter_width;
  const Duration longest = bars.longest();
  const auto x_of = [&](Duration length) {
    return titles_width +
           (full_width - titles_width - totals_width) * ns(std::min(length, longest)) / ns(longest);
  };
  Canvas canvas(full_width);
  double y = 6;
  for (const Bar& bar : bars.bars) {
    canvas.text(titles_width - 8, y + 12, shortened(bar.title, longest_title), "end");
    Duration reached{};
    for (const BarPiece& piece : bar.pieces) {
      const double from = x_of(reached);
      reached += piece.size;
      canvas.fill(Canvas::outline({from, y, std::max(1.0, x_of(reached) - from), 15}), piece.tone,
                  piece.hatched);
    }
    canvas.text(x_of(reached) + 6, y + 12, bar.off_scale ? "► " + bar.total : bar.total);
    y += 20;
    if (bar.detail.empty() && bar.remark.empty()) continue;
    canvas.text(titles_width - 8, y + 9, shortened(bar.detail, longest_title), "end");
    canvas.text(titles_width, y + 9, bar.remark);
    y += 20;
  }
  return canvas.finish(y, bars.title, bars.legend);
}

std::string svg_figure(const Lanes& lanes) {
  constexpr double width = full_width - axis_left;
  constexpr int quarters = 4;
  Canvas canvas(full_width);
  double y = 6;
  for (const Lane& lane : lanes.lanes) {
    canvas.text(axis_left - 8, y + 16, lane.name, "end");
    draw_lane(canvas, lane, lanes.visible, {axis_left, y, width, 24});
    y += 30;
  }
  canvas.rule(axis_left, y, full_width, y);
  for (int quarter = 0; quarter <= quarters; ++quarter) {
    canvas.text(axis_left + width * quarter / quarters, y + line_height,
                quarter == 0 ? "0" : format_duration(lanes.visible.length() / quarters * quarter),
                quarter == 0          ? "start"
                : quarter == quarters ? "end"
                                      : "middle");
  }
  return canvas.finish(y + line_height + 4, lanes.title, lanes.legend);
}

}  // namespace truelap::writers
