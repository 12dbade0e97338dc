#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include <memory>
#include "core/index/timeline_rows.h"

namespace truelap::views {

struct PlacedRow {
  const index::TimelineRow* row = nullptr;
  std::span<const index::TimelineRow> hidden;  ///< The members of a collapsed group.
  int top = 0;                                 ///< From the first row, before scrolling.
  int height = 0;
  int track_height = 0;
  bool pinned = false;
};

/// Which rows of the timeline are shown, and where. Pinned rows come first and do not scroll.
class RowLayout {
 public:
  RowLayout() = default;
  RowLayout(const RowLayout&) = delete;
  RowLayout& operator=(const RowLayout&) = delete;

  /// Rows stay collapsed or pinned by their keys.
  void set_rows(std::vector<index::TimelineRow> rows);
  /// In place of those that the rows came with.
  void show_samples(std::shared_ptr<const index::SampleLanes> lanes);
  /// Null until then.
  const index::SampleLanes* samples() const { return samples_.get(); }
  /// Tracks grow, within limits, to fill this height.
  void set_room(int height);
  /// Collapses or expands a group; pins or unpins any other row.
  void toggle(const index::TimelineRow& row);

  /// Leaves out the rows that have nothing in this view, or none.
  void keep_to(std::optional<Interval> view);
  bool has_rows() const { return !rows_.empty(); }

  const std::vector<PlacedRow>& placed() const { return placed_; }
  /// The row that shows `kind` for `owner`, which may be a collapsed group; or null.
  const PlacedRow* find(index::RowKind kind, std::uint32_t owner) const;

  int pinned_height() const { return pinned_height_; }
  int height() const { return placed_.empty() ? 0 : placed_.back().top + placed_.back().height; }

  /// The same rows, less those with nothing in `view`.
  std::unique_ptr<RowLayout> kept_to(Interval view) const;

 private:
  void place();
  bool is_left_out(std::size_t row) const;

  std::vector<index::TimelineRow> rows_;
  std::shared_ptr<const index::SampleLanes> samples_;
  std::vector<PlacedRow> placed_;
  std::set<std::string> toggled_;
  std::optional<Interval> needed_in_;
  int room_ = 0;

  int pinned_height_ = 0;
};

}  // namespace truelap::views
