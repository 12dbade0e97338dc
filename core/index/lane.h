#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "core/index/viewport.h"
#include "core/model/table.h"

namespace truelap::index {

class Detail;

/// The start and end columns of a table. They must outlive the lanes that refer to them.
struct IntervalColumns {
  std::span<const Time> starts;
  std::span<const Time> ends;
  std::span<const std::uint32_t>
      rows;  ///< What each id stands for, if the columns are a copy in another order.
  // Only if they are the clusters of an outline. A lane of those gives the rows behind them.
  std::span<const Duration> busy;
  const Detail* detail = nullptr;

  Interval operator[](std::uint32_t id) const { return {starts[id], ends[id]}; }
  std::uint32_t row_of(std::uint32_t id) const { return rows.empty() ? id : rows[id]; }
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
  /// The same for a cluster, whose rows would have to be fetched.
  static constexpr double merged_cluster_pixels = 3;

  explicit Lane(IntervalColumns columns, std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : columns_(columns), ids_(memory), nodes_(memory), leaf_bits_(columns.detail != nullptr ? 1 : 3) {}

  /// About what so many lanes of rows allocate, with these rows among them.
  static std::size_t bytes_for(std::size_t rows, std::size_t lanes) {
    return 8 * rows + 2 * sizeof(Node) * lanes;
  }
  void reserve(std::size_t intervals) {
    ids_.reserve(intervals);
    nodes_.reserve(count_nodes(intervals));
  }
  /// Ids must come in order of start.
  void append(std::uint32_t id) {
    const Interval interval = columns_[id];
    if ((ids_.size() & ((1U << leaf_bits_) - 1)) == 0) nodes_.push_back({interval, {}});
    nodes_.back().add({interval, columns_.busy.empty() ? interval.length() : columns_.busy[id]});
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
  static constexpr unsigned fan_bits = 2;
  static constexpr std::size_t fan_out = 1 << fan_bits;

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

  /// The nodes at this height above the leaves.
  std::size_t level_size(std::size_t intervals, unsigned level) const {
    const unsigned bits = leaf_bits_ + fan_bits * level;
    return (intervals + (std::size_t{1} << bits) - 1) >> bits;
  }
  std::size_t count_nodes(std::size_t intervals) const;

  template <class Enter, class Visit>
  void descend(Enter& enter, Visit& visit) const;
  template <class Enter, class Visit>
  void descend(unsigned level, const Node* nodes, std::size_t index, Enter& enter, Visit& visit) const;

  IntervalColumns columns_;
  std::pmr::vector<std::uint32_t> ids_;
  std::pmr::vector<Node> nodes_;  ///< Level by level from the leaves, up to one that has `fan_out` at most.
  unsigned top_ = 0;              ///< That level.
  /// A leaf has 8 rows, or 2 clusters: those of one lane lie far apart in memory, and are slow to visit.
  unsigned leaf_bits_;
};

/// How far `time` is from `interval`: zero inside it or on either edge.
constexpr Duration distance_to(Interval interval, Time time) {
  return std::max({interval.start - time, time - interval.end, Duration{}});
}

}  // namespace truelap::index
