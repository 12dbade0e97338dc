#include "core/model/outline.h"

#include "core/model/error.h"

namespace truelap {
namespace {

template <class Entity>
std::vector<Shade> shades_of(const std::vector<Entity>& entities) {
  std::vector<Shade> shades(entities.size());
  std::ranges::transform(entities, shades.begin(), [](const Entity& one) { return shade_of(one.kind); });
  return shades;
}

class Outliner {
 public:
  explicit Outliner(const StrokeKeys& keys)
      : keys_(keys), tracks_(keys.owners), latest_(keys.lanes(), no_id), counts_(keys.shades.size()) {}

  void add_page(std::uint32_t number, std::uint32_t first, std::span<const Stroke> strokes) {
    const Duration grain = grain_of(strokes);
    const std::uint32_t earlier = outline_.clusters.size();
    std::vector<Cluster> clusters;
    std::vector<std::uint32_t> kinds;
    for (const auto& [interval, owner, what] : strokes) {
      if (counts_[what]++ == 0) kinds.push_back(what);
      const auto track = static_cast<std::uint8_t>(tracks_[owner].place(interval));
      std::uint32_t& latest = latest_[keys_.lane_of(owner, track, what)];
      const auto fits = [&, end = interval.end](const Cluster& cluster) {
        return std::max(cluster.end, end) - cluster.start <= grain;
      };
      if (latest == no_id || latest < earlier || !fits(clusters[latest - earlier])) {
        latest = earlier + clusters.size();
        clusters.push_back({interval.start, interval.end, {}, first, 0, owner, what, track});
      }
      Cluster& cluster = clusters[latest - earlier];
      cluster.end = std::max(cluster.end, interval.end);
      cluster.busy = std::min(cluster.busy + interval.length(), cluster.interval().length());
      ++cluster.rows;
      ++first;
    }
    for (const Cluster& cluster : clusters) outline_.clusters.push_back(cluster);
    std::ranges::sort(kinds);
    for (const std::uint32_t what : kinds)
      outline_.tallies.push_back({number, what, std::exchange(counts_[what], 0)});
  }

  Outline finish() && { return std::move(outline_); }

 private:
  /// The longest that a cluster of several rows may be. A page that is under 64 pixels wide then needs no
  /// detail, unless it has so many owners that its outline would be nearly as large as itself.
  Duration grain_of(std::span<const Stroke> strokes) const {
    constexpr std::int64_t most_grains = 32, fewest_grains = 4, most_clusters = 2048;
    std::vector<bool> is_seen(keys_.owners);
    for (const Stroke& stroke : strokes) is_seen[stroke.owner] = true;
    const std::int64_t owners = std::count(is_seen.begin(), is_seen.end(), true);
    return (strokes.back().interval.start - strokes.front().interval.start) /
           std::clamp(most_clusters / owners, fewest_grains, most_grains);
  }

  const StrokeKeys& keys_;
  std::vector<TrackEnds> tracks_;
  std::vector<std::uint32_t> latest_;  ///< Each lane's last cluster.
  std::vector<std::uint32_t> counts_;
  Outline outline_;
};

}  // namespace

Shade shade_of(ApiKind kind) {
  if (submits(kind) || kind == ApiKind::event_record) return Shade::submit_call;
  if (waits(kind) || queries(kind)) return Shade::wait_call;
  if (kind == ApiKind::allocate || kind == ApiKind::free) return Shade::memory_call;
  if (kind == ApiKind::context_setup || kind == ApiKind::module_load) return Shade::setup_call;
  return Shade::other_call;
}

Shade shade_of(WorkKind kind) {
  return is_kernel_time(kind) ? Shade::kernel : Shade::copy;
}

StrokeKeys keys_of(const Trace& trace, const Calls& /*calls*/) {
  return {trace.threads.size(), shades_of(trace.apis)};
}

StrokeKeys keys_of(const Trace& trace, const Operations& /*operations*/) {
  return {trace.streams.size(), shades_of(trace.works)};
}

template <class Rows>
Outline outline_of(const Rows& rows, const StrokeKeys& keys, unsigned page_bits) {
  Outliner outliner(keys);
  std::vector<Stroke> strokes;
  for (std::size_t first = 0; first < rows.size(); first += strokes.size()) {
    strokes.resize(std::min(rows.size() - first, std::size_t{1} << page_bits));
    for (std::size_t at = 0; at < strokes.size(); ++at) strokes[at] = stroke_of(rows[first + at]);
    outliner.add_page(first >> page_bits, first, strokes);
  }
  return std::move(outliner).finish();
}
template Outline outline_of(const Calls&, const StrokeKeys&, unsigned);
template Outline outline_of(const Operations&, const StrokeKeys&, unsigned);

void validate(const Outline& outline, const StrokeKeys& keys, const Pages& pages) {
  bool is_valid = true;
  std::uint64_t rows = 0;
  for (std::uint32_t id = 0; is_valid && id < outline.clusters.size(); ++id) {
    const Cluster one = outline.clusters[id], before = outline.clusters[id - (id > 0)];
    is_valid = (id == 0 || before.first < one.first) && one.first < pages.rows && before.start <= one.start &&
               pages.extents[one.first >> pages.bits].start <= one.start && one.start <= one.end &&
               one.end <= pages.extents[one.first >> pages.bits].end && 0ns <= one.busy &&
               one.busy <= one.interval().length() && one.owner < keys.owners &&
               one.what < keys.shades.size() && one.track < most_tracks && (rows += one.rows) <= pages.rows;
  }
  for (std::uint32_t id = 0; is_valid && id < outline.tallies.size(); ++id)
    is_valid =
        outline.tallies[id].page < pages.extents.size() && outline.tallies[id].what < keys.shades.size();
  if (!is_valid) throw Error("it is damaged (its outline does not fit its rows)");
}

}  // namespace truelap
