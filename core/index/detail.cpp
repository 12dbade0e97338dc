#include "core/index/detail.h"

#include "core/model/error.h"

namespace truelap::index {
namespace {

/// A page needs its rows once it takes up this part of the view. Its clusters are under three pixels wide
/// till then.
constexpr int pages_in_view = 20;
/// Enough for any view, whose pages overlap a little. Each takes up to 2 MB.
constexpr std::size_t most_pieces = 32;

}  // namespace

Detail::Detail(const Pages& pages, StrokeKeys keys, std::shared_ptr<const Outline> outline,
               std::function<Stroke(std::uint32_t)> stroke_at)
    : pages_(pages),
      keys_(std::move(keys)),
      outline_(std::move(outline)),
      stroke_at_(std::move(stroke_at)),
      entries_(pages.extents.size()) {
  const Clusters& clusters = outline_->clusters;
  std::uint32_t id = 0;
  std::vector<TrackEnd> taken;
  for (std::size_t page = 0; page < entries_.size(); ++page) {
    PageEntry& entry = entries_[page];
    entry.taken = taken;
    const Time next = page + 1 < entries_.size() ? pages.extents[page + 1].start : latest_time;
    std::erase_if(taken, [next](const TrackEnd& one) { return one.end <= next; });
    for (entry.first_cluster = id; id < clusters.size() && page_of(id) == page; ++id) {
      const Cluster cluster = clusters[id];
      if (cluster.rows > 1)
        entry.crowded = {std::min(entry.crowded.start, cluster.start),
                         std::max(entry.crowded.end, cluster.end)};
      if (cluster.end > next) taken.push_back({cluster.owner, cluster.track, cluster.end});
    }
    entry.end_cluster = id;
    // Only the latest end on each track matters.
    std::ranges::sort(taken, std::greater(),
                      [](const TrackEnd& one) { return std::tuple(one.owner, one.track, one.end); });
    taken.erase(std::unique(taken.begin(), taken.end(),
                            [](const TrackEnd& a, const TrackEnd& b) {
                              return a.owner == b.owner && a.track == b.track;
                            }),
                taken.end());
  }
}

std::uint32_t Detail::what_of(std::uint32_t id) const {
  const Clusters& clusters = outline_->clusters;
  const PageEntry& entry = entries_[id >> pages_.bits];
  const std::uint32_t at = first_where(entry.first_cluster, entry.end_cluster,
                                       [&](std::size_t cluster) { return clusters[cluster].first >= id; });
  return at < entry.end_cluster && clusters[at].first == id ? clusters[at].what : stroke_at_(id).what;
}

std::shared_ptr<const Detail::Piece> Detail::find(std::size_t page) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(pieces_, page, &Piece::page);
  if (found == pieces_.end()) return nullptr;
  pieces_.splice(pieces_.begin(), pieces_, found);
  return pieces_.front();
}

std::shared_ptr<const Detail::Piece> Detail::load(std::size_t page) const {
  if (std::shared_ptr<const Piece> known = find(page)) return known;
  const auto piece = std::make_shared<Piece>();
  piece->page = page;
  piece->first_cluster = entries_[page].first_cluster;
  try {
    fill(*piece);
  } catch (const Error&) {
    piece->lanes.clear();
  }
  const std::lock_guard lock(mutex_);
  pieces_.push_front(piece);
  if (pieces_.size() > most_pieces) pieces_.pop_back();
  return piece;
}

std::vector<std::uint32_t> Detail::lay_out(Piece& piece) const {
  const std::uint32_t rows = pages_.first_row(piece.page + 1) - pages_.first_row(piece.page);
  piece.starts.resize(rows);
  piece.ends.resize(rows);
  piece.rows.resize(rows);
  std::vector<std::pair<std::size_t, std::uint32_t>> order;
  for (std::uint32_t id = piece.first_cluster; id < entries_[piece.page].end_cluster; ++id) {
    const Cluster cluster = outline_->clusters[id];
    order.emplace_back(keys_.lane_of(cluster.owner, cluster.track, cluster.what), id);
  }
  std::ranges::sort(order);
  piece.memory.emplace(Lane::bytes_for(rows, order.size()));
  piece.lanes.reserve(order.size());
  piece.places.resize(order.size());
  std::vector<std::uint32_t> firsts{0};
  for (const auto& [key, id] : order) {
    const std::uint32_t count = std::min(outline_->clusters[id].rows, rows - firsts.back());
    piece.places[id - piece.first_cluster] = piece.lanes.size();
    piece.lanes.emplace_back(IntervalColumns{piece.starts, piece.ends, piece.rows}, &*piece.memory)
        .reserve(count);
    firsts.push_back(firsts.back() + count);
  }
  return firsts;
}

void Detail::fill(Piece& piece) const {
  const PageEntry& entry = entries_[piece.page];
  const std::vector<std::uint32_t> firsts = lay_out(piece);
  std::vector<TrackEnds> tracks(keys_.owners);
  for (const TrackEnd& taken : entry.taken) tracks[taken.owner].ends[taken.track] = taken.end;
  struct Filling {
    Lane* lane = nullptr;
    std::uint32_t next = 0, end = 0;  ///< Its places in the piece.
  };
  std::vector<Filling> latest(keys_.lanes());
  for (std::uint32_t id = pages_.first_row(piece.page), cluster = entry.first_cluster;
       id < pages_.first_row(piece.page + 1); ++id) {
    const auto [interval, owner, what] = stroke_at_(id);
    Filling& filling = latest[keys_.lane_of(owner, tracks[owner].place(interval), what)];
    if (cluster < entry.end_cluster && outline_->clusters[cluster].first == id) {
      const std::uint32_t place = piece.places[cluster++ - entry.first_cluster];
      filling = {&piece.lanes[place], firsts[place], firsts[place + 1]};
    }
    if (filling.next == filling.end) throw Error("the outline lacks a row");
    piece.starts[filling.next] = interval.start;
    piece.ends[filling.next] = interval.end;
    piece.rows[filling.next] = id;
    filling.lane->append(filling.next++);
  }
  for (Lane& lane : piece.lanes) lane.finish();
}

std::vector<std::size_t> Detail::lacking(Interval view) const {
  std::vector<std::size_t> pages;
  std::size_t needed = 0;
  for (std::size_t page = 0; page < entries_.size() && needed < most_pieces; ++page) {
    const Interval crowded = entries_[page].crowded;
    if (crowded.end < view.start || crowded.start > view.end ||
        crowded.length() < view.length() / pages_in_view)
      continue;
    ++needed;
    if (!find(page)) pages.push_back(page);
  }
  return pages;
}

}  // namespace truelap::index
