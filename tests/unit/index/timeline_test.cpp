#include <gmock/gmock.h>

#include "core/analysis/timings.h"
#include "core/index/search.h"
#include "core/index/timeline_rows.h"
#include "core/model/text.h"
#include "tests/support/synthetic_program.h"

namespace truelap::index {
namespace {

using testing::ElementsAre;

/// Five iterations, each timed by events and by a host clock.
std::shared_ptr<const Trace> timed_twice() {
  SyntheticProgram program;
  const EventId start = program.new_event();
  const EventId stop = program.new_event();
  for (int iteration = 1; iteration <= 5; ++iteration) {
    program.read_clock(10);
    program.record(start, 11);
    program.launch(iteration * 1ms, SyntheticProgram::legacy, iteration % 2 == 0 ? "_Z4GemmPf" : "relu");
    program.record(stop, 13);
    program.sync_event(stop);
    program.read_clock(15);
    program.elapsed(start, stop);
    program.sleep(1ms);
  }
  return std::move(program).finish();
}

TEST(Viewport, IsExactAtOneNanosecondAnHourIn) {
  const Time start{1h + 123ns};
  const Viewport viewport{{start, start + 10ns}, 1000};
  EXPECT_EQ(viewport.x_of(start + 1ns), 100);
  EXPECT_EQ(viewport.time_of(700), start + 7ns);
  EXPECT_EQ(format_exact(start.time_since_epoch()), "3600.000000123 s");
  const Ruler ruler = ruler_of(viewport, 90);
  EXPECT_EQ(ruler.origin, Time{1h + 120ns});
  EXPECT_EQ(ruler.ticks.at(1).label, "+4 ns");
}

TEST(Viewport, ZoomKeepsItsAnchorAndStopsAtTheShortestView) {
  const Interval view{time_at(1000), time_at(2000)};
  EXPECT_EQ(zoomed(view, time_at(1200), 0.5), (Interval{time_at(1100), time_at(1600)}));
  EXPECT_EQ(zoomed(view, time_at(1200), 1e-9).length(), shortest_view);
}

TEST(TimelineRows, ReadingsJoinTheirThreadAfterTheAnalysis) {
  const Timeline timeline = index_timeline(timed_twice());
  const auto kinds = [&](const ReadingLanes* lanes) {
    std::vector<RowKind> all;
    for (const TimelineRow& row : rows_of(timeline, lanes)) all.push_back(row.kind);
    return all;
  };
  using enum RowKind;
  EXPECT_THAT(kinds(nullptr), ElementsAre(group, calls, group, stream));
  const ReadingLanes lanes(analysis::analyse(timeline.trace));
  EXPECT_THAT(kinds(&lanes), ElementsAre(group, host_readings, event_readings, calls, group, stream));
}

TEST(Search, VisitsEachMatchOnceAndGoesRound) {
  const Timeline timeline = index_timeline(timed_twice());
  const Search search(timeline, "gemm(float");
  ASSERT_EQ(search.count(), 2U);
  for (const bool backwards : {false, true}) {
    Item item;
    std::vector<std::uint32_t> visited;
    for (int step = 0; step < 3; ++step) {
      item = search.next(item, backwards).value_or(Item{});
      visited.push_back(item.id);
    }
    EXPECT_THAT(visited, backwards ? ElementsAre(3, 1, 3) : ElementsAre(1, 3, 1));
  }
  EXPECT_FALSE(Search(timeline, "absent").next({}, false));
}

TEST(Timings, HoldTheWorkAndBothStopwatches) {
  const Analysis analysis = analysis::analyse(timed_twice());
  const std::vector<analysis::TimingSeries> timings = timings_of(analysis, 0);
  ASSERT_EQ(timings.size(), 3U);
  EXPECT_THAT(timings[0].values, ElementsAre(1ms, 2ms, 3ms, 4ms, 5ms));
  const Stopwatch& stopwatch = analysis.stopwatches[0];
  EXPECT_THAT(analysis::readings_between(stopwatch, timings, 1.5e6, 3.5e6),
              ElementsAre(stopwatch.readings[1], stopwatch.readings[2]));
  const std::vector<analysis::TimingSeries> differences = timings_of(analysis, 0, true);
  ASSERT_EQ(differences.size(), 2U);
  EXPECT_EQ(differences[1].values[4], timings[2].values[4] - 5ms);
}

TEST(Bins, EveryValueLiesBetweenTheEdgesOfItsBin) {
  for (const bool logarithmic : {false, true}) {
    for (const Duration highest : {Duration(7ns), Duration(100ns), Duration(20s)}) {
      const analysis::Bins bins(7ns, highest, 50, logarithmic);
      for (const Duration value : {Duration(7ns), (7ns + highest) / 2, highest}) {
        const auto place = static_cast<double>(ns(value));
        EXPECT_LE(bins.edge(bins.index_of(place)), place);
        EXPECT_GT(bins.edge(bins.index_of(place) + 1), place);
      }
    }
  }
}

}  // namespace
}  // namespace truelap::index
