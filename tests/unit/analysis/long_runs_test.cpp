// What is worked out another way once there is much of it.

#include <gmock/gmock.h>

#include <random>

#include "core/analysis/work/coverage.h"
#include "core/analysis/work/devices_busy.h"
#include "core/analysis/work/kernel_table.h"
#include "tests/support/large_traces.h"

namespace truelap::work {
namespace {

TEST(DevicesBusy, AnswersAsThePlainUnionDoesInAnyOrder) {
  const auto trace = bursty_run(30'000);
  Coverage plain;
  for (OperationId id = 0; id < trace->operations.size(); ++id) plain.add(trace->operations[id].interval());
  const DevicesBusy busy(*trace, {true}), idle(*trace, {false});
  DevicesBusy::Reader reader(busy);
  EXPECT_EQ(reader.within({earliest_time, latest_time}), plain.length());
  EXPECT_EQ(DevicesBusy::Reader(idle).within({earliest_time, latest_time}), 0ns);
  std::mt19937 random(1);
  for (std::size_t turn = 0; turn < 20'000; ++turn) {
    const Interval near = plain.parts()[(turn % 4 == 0 ? random() : turn / 8) % plain.parts().size()];
    const Time start = (random() % 2 == 0 ? near.start : near.end) + Duration(random() % 3) - 1ns;
    const Interval asked{start, start + 1ns + Duration(random() % (1U << random() % 20))};
    ASSERT_EQ(reader.within(asked), plain.within(asked));
    ASSERT_THAT(reader.touching(asked), testing::ElementsAreArray(plain.touching(asked)));
  }
}

TEST(KernelTable, PercentilesOfManyLaunchesAreExact) {
  std::mt19937_64 random(1);
  for (const unsigned bits : {0, 5, 14, 15, 40}) {
    Trace trace;
    trace.names = {"kernel"};
    trace.works = {{.grid = {1, 1, 1}}, {.grid = {2, 1, 1}}};
    std::vector<Duration> all;
    for (WorkId launch = 0; launch < 70'000; ++launch) {
      all.emplace_back(1000 + (random() % (std::uint64_t{1} << bits) >> random() % 8));
      trace.operations.push_back({Time{}, Time{all.back()}, no_id, 0, launch % 2});
    }
    const std::vector<KernelRow> rows = with_shapes_joined(kernel_table(trace));
    ASSERT_THAT(rows, testing::SizeIs(1));
    std::ranges::sort(all);
    EXPECT_THAT(rows[0].spread.value(),
                testing::FieldsAre(all[0], all[34'999], all[66'499], all[69'299], all.back()))
        << bits;
  }
}

}  // namespace
}  // namespace truelap::work
