#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "core/index/lane.h"
#include "core/model/outline.h"

namespace truelap::index {

/// The rows behind the outline of a table in pages. It keeps those of the few pages that were last wide
/// enough on the screen to need them. Any thread may call it.
class Detail {
 public:
  /// The rows of one page, in a lane for each cluster. All that one line of the timeline draws lies together
  /// and in order, since a frame's time goes to fetching it.
  struct Piece {
    std::size_t page = 0;
    std::uint32_t first_cluster = 0;
    std::vector<Time> starts, ends;
    std::vector<std::uint32_t> rows;
    std::optional<std::pmr::monotonic_buffer_resource> memory;
    std::vector<Lane> lanes;            ///< None if the page is damaged, which the analysis reports.
    std::vector<std::uint32_t> places;  ///< Of each cluster's lane.

    const Lane& lane_of(std::uint32_t cluster) const { return lanes[places[cluster - first_cluster]]; }
  };

  /// `rows` are the trace's calls or its operations.
  template <class Rows>
  Detail(const std::shared_ptr<const Trace>& trace, const Rows& rows)
      : Detail(rows.pages(), keys_of(*trace, rows),
               rows.pages().source ? rows.pages().source->outline()
                                   : std::make_shared<const Outline>(
                                         outline_of(rows, keys_of(*trace, rows), rows.pages().bits)),
               [trace, &rows](std::uint32_t id) { return stroke_of(rows[id]); }) {}

  const Outline& outline() const { return *outline_; }
  const StrokeKeys& keys() const { return keys_; }
  const Pages& pages() const { return pages_; }
  /// A row's work or API. It reads no page for a row that is a cluster by itself.
  std::uint32_t what_of(std::uint32_t id) const;

  std::size_t page_of(std::uint32_t cluster) const {
    return outline_->clusters[cluster].first >> pages_.bits;
  }
  /// Null unless it is at hand.
  std::shared_ptr<const Piece> find(std::size_t page) const;
  /// Takes some milliseconds unless it is at hand.
  std::shared_ptr<const Piece> load(std::size_t page) const;
  /// The pages that a view of this stretch needs, and that are not at hand.
  std::vector<std::size_t> lacking(Interval view) const;

 private:
  struct TrackEnd {
    std::uint32_t owner = 0;
    std::uint8_t track = 0;
    Time end{};
  };
  struct PageEntry {
    std::uint32_t first_cluster = 0;
    std::uint32_t end_cluster = 0;
    Interval crowded{latest_time, earliest_time};  ///< The extent of its clusters of several rows.
    std::vector<TrackEnd> taken;                   ///< The tracks that earlier pages reach into it on.
  };

  Detail(const Pages& pages, StrokeKeys keys, std::shared_ptr<const Outline> outline,
         std::function<Stroke(std::uint32_t)> stroke_at);
  /// Makes its empty lanes, and returns where the rows of each begin, and where the last one's end.
  std::vector<std::uint32_t> lay_out(Piece& piece) const;
  void fill(Piece& piece) const;

  const Pages& pages_;
  StrokeKeys keys_;
  std::shared_ptr<const Outline> outline_;
  std::function<Stroke(std::uint32_t)> stroke_at_;
  std::vector<PageEntry> entries_;
  mutable std::mutex mutex_;
  mutable std::list<std::shared_ptr<const Piece>> pieces_;  ///< The one that was used last comes first.
};

}  // namespace truelap::index
