#include "core/index/sample_lanes.h"

#include <gmock/gmock.h>

#include "tests/support/large_traces.h"

namespace truelap::index {
namespace {

TEST(SampleOutline, LanesAreThoseOfEverySampleWhereverTheViewGoes) {
  const Analysis analysed = analysis::analyse(in_pages(*sampled_run(20'000), 8));
  const Samples& samples = analysed.trace->samples;
  const SampleOutline of_all(analysed), outline(analysed, 1500);
  const auto whole = of_all.lanes();
  auto shown = outline.lanes();
  EXPECT_EQ(of_all.lacking(*whole, {samples[0].time, samples[9].time}), std::nullopt);
  EXPECT_EQ(outline.lacking(*shown, extent(*analysed.trace)), std::nullopt);

  for (std::uint32_t first = 0; first + 300 < samples.size(); first += 1234) {
    const Interval view{samples[first].time, samples[first + 300].time};
    shown = outline.lanes(outline.lacking(*shown, view).value());
    EXPECT_EQ(outline.lacking(*shown, view), std::nullopt);
    EXPECT_LT(shown->starts.size(), whole->starts.size() / 2);
    ASSERT_THAT(shown->stacks[0].tracks(), testing::SizeIs(2));
    for (Time time = view.start; time < view.end; time += 700us)
      ASSERT_EQ(shown->stacks[0].tracks()[1].nearest(time, 0ns),
                whole->stacks[0].tracks()[1].nearest(time, 0ns));
    // The rest of the run is still there.
    EXPECT_TRUE(shown->stacks[0].tracks()[0].nearest(samples[(first + 10'000) % samples.size()].time, 0ns));
  }
}

}  // namespace
}  // namespace truelap::index
