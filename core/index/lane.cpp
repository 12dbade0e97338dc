#include "core/index/lane.h"

namespace truelap::index {
namespace {

/// Spreads `amount` pixels of busy time evenly over [left, right], which is a few pixels wide at most.
[[gnu::always_inline]] inline void spread(std::vector<float>& busy, double left, double right,
                                          double amount) {
  constexpr float trace_amount = 1e-6F;
  const int last_pixel = static_cast<int>(busy.size()) - 1;
  const int first = std::clamp(static_cast<int>(left), 0, last_pixel);
  if (left >= first && right <= first + 1) {
    busy[first] += static_cast<float>(amount) + trace_amount;
    return;
  }
  const double density = right > left ? amount / (right - left) : 0;
  for (int pixel = first; pixel <= last_pixel && pixel < right; ++pixel) {
    const double covered = std::min<double>(right, pixel + 1) - std::max<double>(left, pixel);
    busy[pixel] += static_cast<float>(covered * density) + trace_amount;
  }
}

}  // namespace

void Lane::finish() {
  ids_.shrink_to_fit();
  levels_[0].shrink_to_fit();
  while (levels_.back().size() > 1) {
    const std::vector<Node>& below = levels_.back();
    std::vector<Node> level;
    level.reserve(below.size() / fan_out + 1);
    for (std::size_t index = 0; index < below.size(); ++index) {
      if (index % fan_out == 0) level.push_back({below[index].extent, {}});
      level.back().add(below[index]);
    }
    levels_.push_back(std::move(level));
  }
}

/// Calls `visit(id)` for each interval under the nodes for which `enter(node)` is true.
template <class Enter, class Visit>
void Lane::descend(std::size_t level, std::size_t index, Enter& enter, Visit& visit) const {
  const std::vector<Node>& nodes = levels_[level];
  for (const std::size_t end = std::min(index + fan_out, nodes.size()); index < end; ++index) {
    if (!enter(nodes[index])) continue;
    if (level > 0) {
      descend(level - 1, index * fan_out, enter, visit);
      continue;
    }
    const std::size_t last = std::min((index + 1) * leaf_size, ids_.size());
    for (std::size_t place = index * leaf_size; place < last; ++place) visit(ids_[place]);
  }
}

void Lane::sample(const Viewport& viewport, LaneSample& sample) const {
  sample.busy.assign(viewport.width, 0);
  sample.wide.clear();
  const Interval view = viewport.view;
  const double scale = viewport.pixels_per_ns();
  const auto pixels = [scale](Duration duration) { return static_cast<double>(ns(duration)) * scale; };
  const auto outside = [view](Interval extent) {
    return extent.end < view.start || extent.start >= view.end;
  };

  auto enter = [&](const Node& node) {
    if (outside(node.extent)) return false;
    const double left = pixels(node.extent.start - view.start);
    const double right = pixels(node.extent.end - view.start);
    if (right - left > merged_pixels) return true;
    spread(sample.busy, left, right, pixels(node.busy));
    return false;
  };
  auto visit = [&](std::uint32_t id) {
    const Interval interval = columns_[id];
    if (outside(interval)) return;
    const double length = pixels(interval.length());
    if (length >= wide_pixels) {
      sample.wide.push_back(id);
    } else {
      const double left = pixels(interval.start - view.start);
      spread(sample.busy, left, left + length, length);
    }
  };
  descend(levels_.size() - 1, 0, enter, visit);
}

std::uint32_t Lane::nearest(Time time, Duration slack) const {
  std::uint32_t best = no_id;
  // Probing the path to `time` first gives a tight bound, so the search proper skips nearly everything.
  const auto after = std::partition_point(ids_.begin(), ids_.end(),
                                          [&](std::uint32_t id) { return columns_.starts[id] <= time; });
  auto visit = [&](std::uint32_t id) {
    const Duration distance = distance_to(columns_[id], time);
    if (distance > slack) return;
    best = id;
    slack = distance - 1ns;
  };
  if (after != ids_.begin()) visit(after[-1]);
  if (after != ids_.end()) visit(*after);
  auto enter = [&](const Node& node) { return distance_to(node.extent, time) <= slack; };
  descend(levels_.size() - 1, 0, enter, visit);
  return best;
}

}  // namespace truelap::index
