// A timeline of pages against that of the same rows in plain columns.

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "core/index/search.h"
#include "tests/support/large_traces.h"

namespace truelap::index {
namespace {

class PagedTimeline : public testing::Test {
 protected:
  /// Calls `visit(plain lane, paged lane)` for each.
  void for_each_lane(const std::function<void(const Lane&, const Lane&)>& visit) const {
    for (const auto stacks : {&Timeline::operations, &Timeline::calls}) {
      for (std::size_t owner = 0; owner < (plain.*stacks).size(); ++owner) {
        const std::vector<Track>&tracks = (plain.*stacks)[owner].tracks(),
              &others = (paged.*stacks)[owner].tracks();
        ASSERT_EQ(tracks.size(), others.size());
        for (std::size_t track = 0; track < tracks.size(); ++track) {
          ASSERT_EQ(tracks[track].layers().size(), others[track].layers().size());
          for (std::size_t layer = 0; layer < tracks[track].layers().size(); ++layer)
            visit(tracks[track].layers()[layer].lane, others[track].layers()[layer].lane);
        }
      }
    }
  }

  Time some_time() { return plain.trace->operations[random() % plain.trace->operations.size()].start; }

  /// Some kernels are made to overlap in their stream, for longer than a page.
  static std::shared_ptr<const Trace> run_with_tracks() {
    const auto trace = std::make_shared<Trace>(*bursty_run(30'000));
    for (OperationId id = 0; id < trace->operations.size(); id += 701)
      trace->operations.plain().column<&Operation::end>()[id] += id % 3 == 0 ? 60ms : 50us;
    return trace;
  }

  static double busy_in(const LaneSample& sample) {
    return std::accumulate(sample.busy.begin(), sample.busy.end(), 0.0);
  }

  Timeline plain = index_timeline(run_with_tracks());
  Timeline paged = index_timeline(in_pages(*plain.trace, 9));
  std::mt19937 random{3};
};

TEST_F(PagedTimeline, IsTheSameOnceItsDetailHasCome) {
  ASSERT_EQ(paged.extent, plain.extent);
  std::size_t wide = 0;
  for (Duration length = plain.extent.length(); length > 1us; length /= 3) {
    const Time from = some_time() - length / 2;
    const Viewport viewport{{from, from + length}, 1500};
    LackingDetail(paged, viewport.view).load();
    EXPECT_TRUE(LackingDetail(paged, viewport.view).empty());
    for_each_lane([&](const Lane& whole, const Lane& outlined) {
      LaneSample expected, found;
      whole.sample(viewport, expected);
      outlined.sample(viewport, found);
      EXPECT_EQ(found.wide, expected.wide) << ns(length);
      EXPECT_NEAR(busy_in(found), busy_in(expected), 2 * Lane::merged_pixels) << ns(length);
      wide += found.wide.size();
    });
  }
  EXPECT_GT(wide, 500);
}

TEST_F(PagedTimeline, ItsOutlineAloneShowsAllBusyTime) {
  const Viewport viewport{plain.extent, 20'000};
  ASSERT_LT(paged.operation_detail->outline().clusters.size(), plain.trace->operations.size() / 3);
  for_each_lane([&](const Lane& whole, const Lane& outlined) {
    const auto drawn = [&viewport](const Lane& lane) {
      LaneSample sample;
      lane.sample(viewport, sample);
      double pixels = busy_in(sample);
      for (const Found& one : sample.wide) pixels += viewport.pixels_per_ns() * ns(one.interval.length());
      return pixels;
    };
    EXPECT_NEAR(drawn(outlined), drawn(whole), 0.5);
  });
  EXPECT_EQ(paged.operation_detail->find(0), nullptr);
}

TEST_F(PagedTimeline, ThePointerFindsAsNearARow) {
  for (int trial = 0; trial < 40; ++trial) {
    const Time time = some_time() + Duration(random() % 100'000);
    const Duration slack(1 << random() % 24);
    for_each_lane([&](const Lane& whole, const Lane& outlined) {
      const auto distance = [&](const Lane& lane) {
        const std::optional<Found> found = lane.nearest(time, slack);
        return found ? distance_to(found->interval, time) : Duration::max();
      };
      EXPECT_EQ(distance(outlined), distance(whole));
    });
  }
}

TEST_F(PagedTimeline, ASearchCountsAndStepsAlike) {
  EXPECT_EQ(Search(paged, "needle").count(), 1);
  for (const char* text : {"needle", "FILL", "synchronize", "e", "nothing"}) {
    const Search expected(plain, text), found(paged, text);
    EXPECT_EQ(found.count(), expected.count()) << text;
    for (int trial = 0; trial < 10; ++trial) {
      const Item from = operation_item(*plain.trace, random() % plain.trace->operations.size());
      EXPECT_EQ(found.next(from, trial % 2 == 0), expected.next(from, trial % 2 == 0)) << text;
      EXPECT_EQ(paged.work_of(from.id), plain.work_of(from.id));
    }
  }
}

}  // namespace
}  // namespace truelap::index
