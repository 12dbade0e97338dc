#include "core/index/lane.h"
#include "core/index/detail.h"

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

std::size_t Lane::count_nodes(std::size_t intervals) const {
  std::size_t count = level_size(intervals, 0);
  for (unsigned level = 0; level_size(intervals, level) > fan_out;) count += level_size(intervals, ++level);
  return count;
}

void Lane::finish() {
  ids_.shrink_to_fit();
  nodes_.reserve(count_nodes(size()));
  for (; level_size(size(), top_) > fan_out; ++top_) {
    const std::size_t end = nodes_.size(), first = end - level_size(size(), top_);
    for (std::size_t index = first; index < end; ++index) {
      if ((index - first) % fan_out == 0) nodes_.push_back({nodes_[index].extent, {}});
      nodes_.back().add(nodes_[index]);
    }
  }
  nodes_.shrink_to_fit();
}

/// Calls `visit(id)` for each interval under the nodes for which `enter(node)` is true.
template <class Enter, class Visit>
void Lane::descend(Enter& enter, Visit& visit) const {
  descend(top_, nodes_.data() + nodes_.size() - level_size(size(), top_), 0, enter, visit);
}

/// `nodes` are those of `level`.
template <class Enter, class Visit>
void Lane::descend(unsigned level, const Node* nodes, std::size_t index, Enter& enter, Visit& visit) const {
  for (const std::size_t end = std::min(index + fan_out, level_size(size(), level)); index < end; ++index) {
    if (!enter(nodes[index])) continue;
    if (level > 0) {
      descend(level - 1, nodes - level_size(size(), level - 1), index * fan_out, enter, visit);
      continue;
    }
    const std::size_t last = std::min((index + 1) << leaf_bits_, ids_.size());
    for (std::size_t place = index << leaf_bits_; place < last; ++place) visit(ids_[place]);
  }
}

class Lane::Sampler {
 public:
  Sampler(const Viewport& viewport, LaneSample& sample)
      : view_(viewport.view), scale_(viewport.pixels_per_ns()), sample_(sample) {}

  void add_rows(const Lane& lane) {
    each_in_view(lane, [&](std::uint32_t id, Interval interval) {
      add_row({lane.columns_.row_of(id), interval});
    });
  }

  void add_clusters(const Lane& lane) {
    const Detail& detail = *lane.columns_.detail;
    std::size_t page = SIZE_MAX;
    std::shared_ptr<const Detail::Piece> piece;
    each_in_view(lane, [&](std::uint32_t id, Interval interval) {
      if (merges({interval, lane.columns_.busy[id]}, merged_cluster_pixels)) return;
      const Cluster cluster = detail.outline().clusters[id];
      if (cluster.rows == 1) return add_row({cluster.first, interval});
      if (page != detail.page_of(id)) piece = detail.find(page = detail.page_of(id));
      if (piece && !piece->lanes.empty()) return add_rows(piece->lane_of(id));
      const Interval shown = interval.clipped(view_);
      spread(sample_.busy, x_of(shown.start), x_of(shown.end),
             pixels(cluster.busy) * pixels(shown.length()) / pixels(interval.length()));
    });
  }

 private:
  double pixels(Duration duration) const { return static_cast<double>(ns(duration)) * scale_; }
  double x_of(Time time) const { return pixels(time - view_.start); }
  bool is_outside(Interval extent) const { return extent.end < view_.start || extent.start >= view_.end; }

  /// Draws it as one, if it is narrow enough.
  [[gnu::always_inline]] bool merges(const Node& node, double widest = merged_pixels) {
    const double left = x_of(node.extent.start), right = x_of(node.extent.end);
    if (right - left > widest) return false;
    spread(sample_.busy, left, right, pixels(node.busy));
    return true;
  }

  /// Draws the narrow nodes, and calls `visit(id, interval)` for what is under the others.
  template <class Visit>
  void each_in_view(const Lane& lane, Visit visit) {
    auto enter = [this](const Node& node) { return !is_outside(node.extent) && !merges(node); };
    auto reach = [&](std::uint32_t id) {
      if (const Interval interval = lane.columns_[id]; !is_outside(interval)) visit(id, interval);
    };
    lane.descend(enter, reach);
  }

  [[gnu::always_inline]] void add_row(const Found& row) {
    const double length = pixels(row.interval.length());
    if (length >= wide_pixels) return sample_.wide.push_back(row);
    const double left = x_of(row.interval.start);
    spread(sample_.busy, left, left + length, length);
  }

  Interval view_;
  double scale_;
  LaneSample& sample_;
};

void Lane::sample(const Viewport& viewport, LaneSample& sample) const {
  sample.busy.assign(viewport.width, 0);
  sample.wide.clear();
  Sampler sampler(viewport, sample);
  columns_.detail != nullptr ? sampler.add_clusters(*this) : sampler.add_rows(*this);
}

std::optional<Found> Lane::nearest(Time time, Duration slack) const {
  const auto row_of = [&](std::uint32_t id) -> std::optional<Found> {
    const Detail* detail = columns_.detail;
    if (detail == nullptr) return Found{columns_.row_of(id), columns_[id]};
    if (const Cluster cluster = detail->outline().clusters[id]; cluster.rows == 1)
      return Found{cluster.first, columns_[id]};
    const std::shared_ptr<const Detail::Piece> piece = detail->load(detail->page_of(id));
    return piece->lanes.empty() ? std::nullopt : piece->lane_of(id).nearest(time, slack);
  };
  std::optional<Found> best;
  auto visit = [&](std::uint32_t id) {
    if (distance_to(columns_[id], time) > slack) return;
    if (const std::optional<Found> row = row_of(id)) {
      best = row;
      slack = distance_to(row->interval, time) - 1ns;
    }
  };
  // Probing the path to `time` first gives a tight bound, so the search proper skips nearly everything.
  const auto after = std::partition_point(ids_.begin(), ids_.end(),
                                          [&](std::uint32_t id) { return columns_[id].start <= time; });
  if (after != ids_.begin()) visit(after[-1]);
  if (after != ids_.end()) visit(*after);
  auto enter = [&](const Node& node) { return distance_to(node.extent, time) <= slack; };
  descend(enter, visit);
  return best;
}

}  // namespace truelap::index
