#include "core/index/lane.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "core/index/stack.h"

namespace truelap::index {
namespace {

/// Intervals whose lengths and gaps range over six powers of ten, as a real stream's do.
class BurstyLane {
 public:
  BurstyLane(unsigned seed, int count) : random_(seed) {
    Time now = Time{1h};
    for (int index = 0; index < count; ++index) {
      starts.push_back(now += some_time(1e6));
      ends.push_back(now += some_time(1e5));
    }
    lane = Lane({starts, ends});
    for (int index = 0; index < count; ++index) lane.append(index);
    lane.finish();
  }

  Duration some_time(double longest) {
    return Duration{std::llround(std::pow(longest, std::uniform_real_distribution<>()(random_))) - 1};
  }
  Time some_start() { return starts[random_() % starts.size()]; }

  std::vector<Time> starts;
  std::vector<Time> ends;
  Lane lane{{}};

 private:
  std::mt19937 random_;
};

TEST(Lane, ShowsAllBusyTimeAtEveryZoom) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    BurstyLane bursty(seed, 1 + static_cast<int>(seed * 37));
    const Time from = bursty.some_start() - bursty.some_time(1e7);
    const Viewport viewport{{from, from + 10ns + bursty.some_time(1e9)}, 500};
    LaneSample sample;
    bursty.lane.sample(viewport, sample);

    const auto pixels = [&](std::uint32_t id) {
      return static_cast<double>(
                 ns(Interval{bursty.starts[id], bursty.ends[id]}.clipped(viewport.view).length())) *
             viewport.pixels_per_ns();
    };
    double drawn = std::accumulate(sample.busy.begin(), sample.busy.end(), 0.0);
    for (const Found& wide : sample.wide) drawn += pixels(wide.id);
    double truth = 0;
    for (std::uint32_t id = 0; id < bursty.starts.size(); ++id) {
      truth += pixels(id);
      const double x = viewport.x_of(bursty.starts[id]);
      if (x < 0 || x >= viewport.width || std::ranges::binary_search(sample.wide, id, {}, &Found::id))
        continue;
      EXPECT_GT(sample.busy[static_cast<int>(x)], 0)
          << "seed " << seed << ": interval " << id << " is invisible";
    }
    // What straddles an edge of the view may fall on either side of it.
    EXPECT_NEAR(drawn, truth, 2 * Lane::merged_pixels) << "seed " << seed;
  }
}

TEST(Lane, AMostlyIdleStreamLooksMostlyIdle) {
  std::vector<Time> starts;
  std::vector<Time> ends;
  for (int index = 0; index < 100'000; ++index) {
    starts.emplace_back(index * 10us);
    ends.push_back(starts.back() + 1us);
  }
  Lane lane({starts, ends});
  for (std::uint32_t id = 0; id < starts.size(); ++id) lane.append(id);
  lane.finish();
  LaneSample sample;
  lane.sample({{Time{}, Time{1s}}, 200}, sample);
  EXPECT_TRUE(sample.wide.empty());
  for (const float busy : sample.busy) EXPECT_NEAR(busy, 0.1, 0.005);
}

TEST(Lane, NearestAgreesWithAScan) {
  BurstyLane bursty(1, 1000);
  for (int trial = 0; trial < 500; ++trial) {
    const Time time = bursty.some_start() - bursty.some_time(1e6);
    const Duration slack = bursty.some_time(1e5);
    Duration least = Duration::max();
    for (std::uint32_t id = 0; id < bursty.starts.size(); ++id)
      least = std::min(least, distance_to({bursty.starts[id], bursty.ends[id]}, time));
    const std::optional<Found> found = bursty.lane.nearest(time, slack);
    ASSERT_EQ(found.has_value(), least <= slack);
    if (!found) continue;
    EXPECT_EQ(distance_to(found->interval, time), least);
  }
}

TEST(Stack, PutsANestedIntervalBelowItsParent) {
  const std::vector<Time> starts{time_at(0), time_at(10), time_at(100)};
  const std::vector<Time> ends{time_at(100), time_at(20), time_at(110)};
  Stack stack({starts, ends});
  for (std::uint32_t id = 0; id < 3; ++id) stack.append(id, Mark::range);
  stack.finish();
  ASSERT_EQ(stack.tracks().size(), 2U);
  EXPECT_EQ(stack.track_of({Mark::range, 1, {starts[1], ends[1]}}), 1U);
  EXPECT_EQ(stack.track_of({Mark::range, 2, {starts[2], ends[2]}}), 0U);
}

}  // namespace
}  // namespace truelap::index
