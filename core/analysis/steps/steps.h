#pragma once

#include "core/analysis/spans/sites.h"
#include "core/analysis/work/submissions.h"

namespace truelap::steps {

/// An `odd` step is too long to be typical, but far shorter than the slow ones.
enum class Pace : std::uint8_t { warm_up, typical, odd, slow };

/// One round of a repeating launch sequence: on the GPU, from the start of one operation to its next start.
struct Step {
  Interval interval;
  CallId first_call = 0;
  CallId end_call = 0;
  Pace pace = Pace::typical;
};

/// Of a longer run, the steps among its first operations stand for all.
constexpr std::uint32_t most_operations = 2'000'000;

/// The steps of one process's work, one after the other; none if nothing repeats. It goes by the kernels and
/// their stacks alone. O(n).
std::vector<Step> find_steps(const Trace& trace, const spans::Sites& sites, const work::Submissions& work);

/// How many steps there are from one slow step to the next, or 0 if they keep no rhythm.
std::size_t period_of_slow_steps(const std::vector<Step>& steps);

}  // namespace truelap::steps
