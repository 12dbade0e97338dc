#include "core/statistics/statistics.h"

#include <gmock/gmock.h>

#include <random>

namespace truelap::runs {
namespace {

using testing::ElementsAre;

template <class Distribution>
std::vector<double> draw(std::mt19937& random, Distribution distribution, int count) {
  std::vector<double> values(count);
  for (double& value : values) value = distribution(random);
  return values;
}

TEST(Statistics, WelchsIntervalMatchesAWorkedExample) {
  // Variances 2.5 and 10 give an error of sqrt(2.5) on 5.882 degrees of freedom, where t is 2.4588.
  const auto difference = statistics::difference_of_means({1, 2, 3, 4, 5}, {2, 4, 6, 8, 10}, 0.05);
  ASSERT_TRUE(difference);
  EXPECT_DOUBLE_EQ(difference->value, 3);
  EXPECT_NEAR(difference->high, 6.888, 0.001);
  EXPECT_FALSE(statistics::difference_of_means({1}, {2}, 0.05));
}

TEST(Statistics, IntervalsHoldTheTruthAsOftenAsTheySay) {
  std::mt19937 random(7);
  int differences = 0;
  int slopes = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const auto d =
        *statistics::difference_of_means(draw(random, std::normal_distribution(10.0, 1.0), 5),
                                         draw(random, std::normal_distribution(12.0, 3.0), 5), 0.05);
    differences += d.low <= 2 && 2 <= d.high;
    const std::vector<double> x{10, 10, 100, 100, 200, 200};
    auto y = draw(random, std::normal_distribution(50.0, 4.0), 6);
    for (std::size_t i = 0; i < x.size(); ++i) y[i] += 3 * x[i];
    const statistics::Estimate slope = statistics::fit_line(x, y)->slope;
    slopes += slope.low <= 3 && 3 <= slope.high;
  }
  EXPECT_NEAR(differences, 1900, 35);
  EXPECT_NEAR(slopes, 1900, 35);
}

TEST(Statistics, FitsAnExactLineAndRefusesOneX) {
  const auto line = statistics::fit_line({1, 3}, {7, 11});
  ASSERT_TRUE(line);
  EXPECT_DOUBLE_EQ(line->intercept.value, 5);
  EXPECT_DOUBLE_EQ(line->slope.value, 2);
  EXPECT_FALSE(line->has_interval);
  EXPECT_FALSE(statistics::fit_line({0.1, 0.1, 0.1}, {1, 2, 3}));
}

TEST(Statistics, FindsPlantedModes) {
  EXPECT_THAT(statistics::find_modes({9.01, 12.02, 9.0, 11.99}, 0),
              ElementsAre(ElementsAre(0, 2), ElementsAre(1, 3)));
  EXPECT_EQ(statistics::find_modes({9, 12, 15, 9.01, 12.01, 15.02}, 0).size(), 3);
  EXPECT_THAT(statistics::find_modes({9, 12, 9.01, 12.01, 40}, 0),
              ElementsAre(ElementsAre(0, 2), ElementsAre(1, 3)));
}

TEST(Statistics, OneOddRunOrATinyGapIsNoMode) {
  EXPECT_TRUE(statistics::find_modes({9, 9.01, 9.02, 8.99, 12}, 0).empty());
  EXPECT_TRUE(statistics::find_modes({9, 9, 9.1, 9.1}, 0).empty());
  EXPECT_TRUE(statistics::find_modes({9, 9, 12, 12}, 5).empty());
  EXPECT_TRUE(statistics::find_modes({0, 0, 12, 12}, 0).empty());
}

TEST(Statistics, SeldomFindsModesInOneDistribution) {
  std::mt19937 random(11);
  for (const int runs : {4, 6, 10, 30}) {
    int found = 0;
    for (int trial = 0; trial < 500; ++trial) {
      found += !statistics::find_modes(draw(random, std::normal_distribution(100.0, 10.0), runs), 0).empty();
      found +=
          !statistics::find_modes(draw(random, std::uniform_real_distribution(80.0, 120.0), runs), 0).empty();
      found += !statistics::find_modes(draw(random, std::lognormal_distribution(0.0, 0.5), runs), 0).empty();
    }
    EXPECT_LE(found, 22) << runs << " runs";
  }
}

}  // namespace
}  // namespace truelap::runs
