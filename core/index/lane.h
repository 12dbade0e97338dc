#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <optional>
#include "core/index/viewport.h"
#include "core/model/table.h"

namespace truelap::index {

class Detail;

/// The start and end columns of a table. They must outlive the lanes that refer to them.
struct IntervalColumns {
  std::span<const Time> starts;
  std::span<const Time> ends;
  std::uint32_t first_id = 0;
  // Only if they are the clusters of an outline. A lane of those gives the rows behind them.
  std::span<const Duration> busy;
  const Detail* detail = nullptr;

  Interval operator[](std::uint32_t id) const { return {starts[id - first_id], ends[id - first_id]}; }
};

/// A row of a table.
struct Found {
  std::uint32_t id = no_id;
  Interval interval;
  bool operator==(const Found&) const = default;
};

/// What a lane looks like in one viewport.
struct LaneSample {
  /// For each pixel, the share of it that narrow intervals cover. Above zero wherever there is one, even one
  /// with no length; above one only where they overlap.
  std::vector<float> busy;
  std::vector<Found> wide;  ///< The intervals to draw one by one, in order. They are not in `busy`.
};

/// Some rows of a table, with a tree of their extents and busy times for drawing at any zoom.
///
/// A query descends only into nodes wider than two pixels, so it costs O(pixels + log n) whatever the zoom
/// and however bursty the trace. No busy time is lost and none moves further than that. The tree and the ids
/// take 8 bytes an interval.
class Lane {
 public:
  static constexpr double wide_pixels = 4;
  /// A node no wider than this is drawn as one, with its busy time spread evenly.
  static constexpr double merged_pixels = 2;

  explicit Lane(IntervalColumns columns) : columns_(columns), levels_(1) {}

  void reserve(std::size_t intervals) {
    ids_.reserve(intervals);
    levels_[0].reserve((intervals + leaf_size - 1) / leaf_size);
  }
  /// Ids must come in order of start.
  void append(std::uint32_t id) {
    const Interval interval = columns_[id];
    if (ids_.size() % leaf_size == 0) levels_[0].push_back({interval, {}});
    levels_[0].back().add({interval, columns_.busy.empty() ? interval.length() : columns_.busy[id]});
    ids_.push_back(id);
  }
  /// Call once, after the last `append`.
  void finish();

  std::size_t size() const { return ids_.size(); }

  /// Overwrites `sample`, reusing its memory. A cluster whose rows are not at hand is spread evenly.
  void sample(const Viewport& viewport, LaneSample& sample) const;

  /// The interval closest to `time` and within `slack` of it. It reads the pages that it needs.
  std::optional<Found> nearest(Time time, Duration slack) const;

 private:
  static constexpr std::size_t leaf_size = 8;
  static constexpr std::size_t fan_out = 4;

  struct Node {
    Interval extent;
    Duration busy{};

    void add(const Node& other) {
      extent.end = std::max(extent.end, other.extent.end);
      // The cap keeps overlapping intervals from overflowing the sum.
      busy = std::min(busy + other.busy, extent.length());
    }
  };

  class Sampler;

  template <class Enter, class Visit>
  void descend(std::size_t level, std::size_t index, Enter& enter, Visit& visit) const;

  IntervalColumns columns_;
  std::vector<std::uint32_t> ids_;
  std::vector<std::vector<Node>> levels_;  ///< Leaves first; the last has one node.
};

/// How far `time` is from `interval`: zero inside it or on either edge.
constexpr Duration distance_to(Interval interval, Time time) {
  return std::max({interval.start - time, time - interval.end, Duration{}});
}

}  // namespace truelap::index
