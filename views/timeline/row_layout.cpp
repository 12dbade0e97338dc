#include "views/timeline/row_layout.h"
#include <utility>

namespace truelap::views {
namespace {

constexpr int group_height = 21;
constexpr int overhead_track = 15;
constexpr int sample_track = 16;
constexpr int lowest_track = 20;
constexpr int highest_track = 36;

int tracks_in(const index::TimelineRow& row) {
  return row.stack == nullptr ? 1 : static_cast<int>(row.stack->tracks().size());
}

/// Zero for the rows that matter most, whose tracks take up the spare room.
int fixed_track_height(const index::TimelineRow& row) {
  if (row.kind == index::RowKind::group || row.kind == index::RowKind::condition) return group_height;
  if (row.kind == index::RowKind::samples) return sample_track;
  if (row.kind == index::RowKind::steps || row.kind == index::RowKind::gaps) return lowest_track;
  return row.kind == index::RowKind::overheads ? overhead_track : 0;
}

}  // namespace

void RowLayout::set_rows(std::vector<index::TimelineRow> rows) {
  rows_ = std::move(rows);
  samples_.reset();
  place();
}

void RowLayout::show_samples(std::shared_ptr<const index::SampleLanes> lanes) {
  samples_ = std::move(lanes);
  for (index::TimelineRow& row : rows_) {
    if (row.kind == index::RowKind::samples) row.stack = &samples_->stacks[row.owner];
  }
  place();
}

void RowLayout::set_room(int height) {
  room_ = height;
  place();
}

void RowLayout::toggle(const index::TimelineRow& row) {
  if (toggled_.erase(row.key) == 0) toggled_.insert(row.key);
  place();
}

void RowLayout::keep_to(std::optional<Interval> view) {
  if (std::exchange(needed_in_, view) != view) place();
}

std::unique_ptr<RowLayout> RowLayout::kept_to(Interval view) const {
  auto copy = std::make_unique<RowLayout>();
  copy->toggled_ = toggled_;
  copy->room_ = room_;
  copy->needed_in_ = view;
  copy->set_rows(rows_);
  copy->samples_ = samples_;
  return copy;
}

bool RowLayout::is_left_out(std::size_t at) const {
  if (!needed_in_) return false;
  const index::TimelineRow& row = rows_[at];
  if (row.kind == index::RowKind::group) {
    while (++at < rows_.size() && rows_[at].depth > row.depth) {
      if (!is_left_out(at)) return false;
    }
    return true;
  }
  const Duration half = needed_in_->length() / 2;
  return row.stack != nullptr && std::ranges::none_of(row.stack->tracks(), [middle = needed_in_->start + half,
                                                                            half](const index::Track& track) {
           return track.nearest(middle, half).has_value();
         });
}

void RowLayout::place() {
  placed_.clear();
  const auto is_pinned = [this](const index::TimelineRow& row) {
    return row.kind != index::RowKind::group && toggled_.contains(row.key);
  };
  for (const index::TimelineRow& row : rows_) {
    if (is_pinned(row)) placed_.push_back({.row = &row, .pinned = true});
  }
  for (auto row = rows_.begin(); row != rows_.end();) {
    auto next = row + 1;
    if (row->kind == index::RowKind::group && toggled_.contains(row->key) != row->starts_closed) {
      next = std::find_if(next, rows_.end(),
                          [&](const index::TimelineRow& other) { return other.depth <= row->depth; });
    }
    if (!is_pinned(*row) && !is_left_out(row - rows_.begin()))
      placed_.push_back({.row = &*row, .hidden = {row + 1, next}});
    row = next;
  }

  int tracks = 0;
  int spare = room_;
  for (const PlacedRow& placed : placed_) {
    const int fixed = fixed_track_height(*placed.row);
    spare -= fixed * tracks_in(*placed.row);
    if (fixed == 0) tracks += tracks_in(*placed.row);
  }
  const int grown = std::clamp(spare / std::max(tracks, 1), lowest_track, highest_track);
  int top = 0;
  pinned_height_ = 0;
  for (PlacedRow& placed : placed_) {
    const int fixed = fixed_track_height(*placed.row);
    placed.top = top;
    placed.track_height = fixed > 0 ? fixed : grown;
    placed.height = tracks_in(*placed.row) * placed.track_height;
    top += placed.height;
    if (placed.pinned) pinned_height_ = top;
  }
}

const PlacedRow* RowLayout::find(index::RowKind kind, std::uint32_t owner) const {
  const auto wanted = [&](const index::TimelineRow& row) { return row.kind == kind && row.owner == owner; };
  const auto found = std::find_if(placed_.begin(), placed_.end(), [&](const PlacedRow& placed) {
    return wanted(*placed.row) || std::any_of(placed.hidden.begin(), placed.hidden.end(), wanted);
  });
  return found == placed_.end() ? nullptr : &*found;
}

}  // namespace truelap::views
