#include "core/index/stack.h"

namespace truelap::index {

std::optional<Item> Track::nearest(Time time, Duration slack) const {
  std::optional<Item> best;
  for (const Layer& layer : layers_) {
    const std::optional<Found> found = layer.lane.nearest(time, slack);
    if (!found) continue;
    best = Item{layer.mark, found->id, found->interval};
    slack = distance_to(best->interval, time) - 1ns;
  }
  return best;
}

void Stack::append(std::uint32_t id, Mark mark, std::size_t track_number) {
  if (track_number >= tracks_.size()) tracks_.resize(track_number + 1);
  Track& track = tracks_[track_number];
  std::uint8_t& number = track.layer_number_[static_cast<std::size_t>(mark)];
  if (number == 0) {
    track.layers_.push_back({mark, Lane(columns_)});
    number = static_cast<std::uint8_t>(track.layers_.size());
  }
  track.layers_[number - 1].lane.append(id);
}

void Stack::finish() {
  for (Track& track : tracks_) {
    for (Layer& layer : track.layers_) layer.lane.finish();
  }
}

std::size_t Stack::track_of(const Item& item) const {
  if (tracks_.size() < 2) return 0;
  const Time middle = item.interval.start + item.interval.length() / 2;
  for (std::size_t index = 0; index + 1 < tracks_.size(); ++index) {
    const auto found = tracks_[index].nearest(middle, 0ns);
    if (found && found->id == item.id) return index;
  }
  return tracks_.size() - 1;
}

}  // namespace truelap::index
