#include "core/analysis/ledgers/host_activity.h"

#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

TEST(HostActivity, OfALongRunLosesNothingBetweenItsPieces) {
  const auto time_by_term = [](int rounds) {
    SyntheticProgram program;
    for (int round = 0; round < rounds; ++round) launch_and_wait(program, 1ms);
    const work::RunIndex index(std::move(program).finish());
    const ledgers::HostActivity activity(index, std::array<ThreadId, 1>{});
    std::map<Term, Duration> sums;
    for (std::size_t at = 0; at < activity.size(); ++at)
      sums[activity[at].term] += activity[at].interval.length();
    for (auto& [term, sum] : sums) sum = sum % rounds == 0ns ? sum / rounds : -1ns;
    return sums;
  };
  const std::map<Term, Duration> of_one_round = time_by_term(1);
  EXPECT_GT(of_one_round.at(Term::wait), 0ns);
  EXPECT_EQ(time_by_term(400'001), of_one_round);
}

}  // namespace
}  // namespace truelap
