// The bars of sampled stacks. A long run has too many, so it is shown from every so many samples, and from
// all of them round the view.
#pragma once

#include <unordered_map>

#include "core/analysis/analysis.h"
#include "core/index/stack.h"

namespace truelap::index {

/// By thread. It cannot be copied or moved, since its lanes refer to its own columns.
struct SampleLanes {
  SampleLanes() = default;
  SampleLanes(const SampleLanes&) = delete;
  SampleLanes& operator=(const SampleLanes&) = delete;

  Interval exact;  ///< Where they are of every sample.
  std::vector<Time> starts, ends;
  std::vector<std::uint32_t> levels;  ///< An item's id is its `SampleOutline::Level`.
  std::vector<Stack> stacks;
};

class SampleOutline {
 public:
  /// One frame of one thread's stack.
  struct Level {
    ThreadId thread = 0;
    FrameId frame = 0;
    SiteId site = 0;
  };

  /// Lanes are made of twice `most` samples at the most, which by default takes some 30 ms. O(samples).
  explicit SampleOutline(const Analysis& analysis, std::size_t most = 200'000);

  const Level& level(std::uint32_t id) const { return levels_[id]; }
  /// The stretch to make `shown` anew for, if that would show more of `view`. It reads no page.
  std::optional<Interval> lacking(const SampleLanes& shown, Interval view) const;
  std::shared_ptr<const SampleLanes> lanes(Interval exact = {}) const;

 private:
  /// The levels of one sample, outermost first.
  struct Levels {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  struct Kept {
    Time time{};
    ThreadId thread = 0;
    Levels levels;
  };

  std::shared_ptr<const Trace> trace_;
  std::size_t most_;
  std::size_t stride_;
  std::vector<Level> levels_;
  std::vector<std::unordered_map<SiteId, Levels>> by_site_;  ///< By thread.
  std::vector<Kept> kept_;
};

}  // namespace truelap::index
