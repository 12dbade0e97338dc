// What a timeline draws of a large table before it has read any page.
#pragma once

#include "core/model/trace.h"

namespace truelap {

/// A row of the timeline has this many lines at most. Past that, intervals overlap on the last.
constexpr std::size_t most_tracks = 8;

/// Puts intervals, which come in order of start, each on the first track that is free.
struct TrackEnds {
  std::array<Time, most_tracks> ends;

  TrackEnds() { ends.fill(earliest_time); }
  std::size_t place(Interval interval) {
    std::size_t track = 0;
    while (track + 1 < most_tracks && ends[track] > interval.start) ++track;
    ends[track] = std::max(ends[track], interval.end);
    return track;
  }
};

/// The rows of one track that have one of these in common are drawn together. Stored outlines depend on them.
enum class Shade : std::uint8_t { kernel, copy, submit_call, wait_call, memory_call, setup_call, other_call };
constexpr std::size_t shade_count = 7;

/// Rows of one page with the same owner, track and shade that are too near to tell apart from afar, or one
/// long row.
struct Cluster {
  Time start{};
  Time end{};
  Duration busy{};          ///< At most its length.
  std::uint32_t first = 0;  ///< The first of its rows, by which an outline is sorted.
  std::uint32_t rows = 0;
  std::uint32_t owner = 0;  ///< The stream of an operation, the thread of a call.
  std::uint32_t what = 0;   ///< The first row's work, or its API.
  std::uint8_t track = 0;

  Interval interval() const { return {start, end}; }
};
using Clusters = ColumnTable<Cluster, &Cluster::start, &Cluster::end, &Cluster::busy, &Cluster::first,
                             &Cluster::rows, &Cluster::owner, &Cluster::what, &Cluster::track>;

/// How many rows of one page have one work, or one API.
struct PageTally {
  std::uint32_t page = 0;
  std::uint32_t what = 0;
  std::uint32_t rows = 0;
};
using PageTallies = ColumnTable<PageTally, &PageTally::page, &PageTally::what, &PageTally::rows>;

struct Outline {
  Clusters clusters;
  PageTallies tallies;
};

/// A call or an operation, as far as an outline cares.
struct Stroke {
  Interval interval;
  std::uint32_t owner = 0;
  std::uint32_t what = 0;
};
inline Stroke stroke_of(const Call& call) {
  return {call.interval(), call.thread, call.api};
}
inline Stroke stroke_of(const Operation& operation) {
  return {operation.interval(), operation.stream, operation.work};
}

Shade shade_of(ApiKind kind);
Shade shade_of(WorkKind kind);

/// What the strokes of a table refer to.
struct StrokeKeys {
  std::size_t owners = 0;
  std::vector<Shade> shades;  ///< By `what`.

  /// Below `lanes()`.
  std::size_t lane_of(std::uint32_t owner, std::size_t track, std::uint32_t what) const {
    return (owner * most_tracks + track) * shade_count + static_cast<std::size_t>(shades[what]);
  }
  std::size_t lanes() const { return owners * most_tracks * shade_count; }
};
StrokeKeys keys_of(const Trace& trace, const Calls& calls);
StrokeKeys keys_of(const Trace& trace, const Operations& operations);

/// For pages of 2^`page_bits` rows. O(n).
template <class Rows>
Outline outline_of(const Rows& rows, const StrokeKeys& keys, unsigned page_bits);

/// Throws Error unless its ids and times are in range for a table with these pages.
void validate(const Outline& outline, const StrokeKeys& keys, const Pages& pages);

}  // namespace truelap
