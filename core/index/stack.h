#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/index/lane.h"
#include "core/model/outline.h"

namespace truelap::index {

/// What an interval is, which decides its colour and the table that its id refers to.
enum class Mark : std::uint8_t {
  kernel,
  copy,
  submit_call,
  wait_call,
  memory_call,
  setup_call,
  other_call,
  range,
  overhead,
  migration,
  step,
  slow_step,
  gap,
  sample,
  host_reading,
  event_reading,
  range_reading,
};
constexpr std::size_t mark_count = 17;

constexpr Mark mark_of(Shade shade) {
  static_assert(static_cast<int>(Shade::other_call) == static_cast<int>(Mark::other_call));
  return static_cast<Mark>(shade);
}
constexpr bool is_operation(Mark mark) {
  return mark <= Mark::copy;
}
constexpr bool is_call(Mark mark) {
  return mark >= Mark::submit_call && mark <= Mark::other_call;
}
/// Its id is among those of `ActivityLanes`.
constexpr bool is_activity(Mark mark) {
  return mark >= Mark::step && mark <= Mark::sample;
}
constexpr bool is_reading(Mark mark) {
  return mark >= Mark::host_reading;
}

/// One interval on the timeline.
struct Item {
  Mark mark = Mark::kernel;
  std::uint32_t id = no_id;
  Interval interval;
  bool operator==(const Item&) const = default;
};

struct Layer {
  Mark mark;
  Lane lane;
};

/// One line of a row: intervals that do not overlap, in one lane for each colour.
class Track {
 public:
  const std::vector<Layer>& layers() const { return layers_; }
  std::optional<Item> nearest(Time time, Duration slack) const;

 private:
  friend class Stack;
  std::vector<Layer> layers_;
  std::array<std::uint8_t, mark_count> layer_number_{};  ///< Counted from one; zero if there is none yet.
};

/// The intervals of one row, each on the first track that is free.
class Stack {
 public:
  explicit Stack(IntervalColumns columns) : columns_(columns) {}

  /// Ids must come in order of start.
  void append(std::uint32_t id, Mark mark) { append(id, mark, ends_.place(columns_[id])); }
  /// For intervals whose tracks are known.
  void append(std::uint32_t id, Mark mark, std::size_t track_number);
  void finish();

  const std::vector<Track>& tracks() const { return tracks_; }
  bool empty() const { return tracks_.empty(); }
  /// The track that holds `item`.
  std::size_t track_of(const Item& item) const;

 private:
  IntervalColumns columns_;
  TrackEnds ends_;
  std::vector<Track> tracks_;
};

}  // namespace truelap::index
