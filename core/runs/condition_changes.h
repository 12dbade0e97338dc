#pragma once

#include <vector>

#include "core/runs/compare.h"

namespace truelap::runs {

/// How the chosen runs of A and B differ in hardware, software, manner of recording and the GPU's state.
std::vector<ConditionChange> condition_changes(const Runs& a, const std::vector<std::uint32_t>& a_chosen,
                                               const Runs& b, const std::vector<std::uint32_t>& b_chosen,
                                               const std::vector<ComparedSubject>& subjects);

}  // namespace truelap::runs
