#pragma once

#include "core/analysis/analysis.h"

namespace truelap::wording {

/// "8.39 GB over reading 3 of 5"
std::string derivation_of(const Analysis& analysis, const Figure& figure);
/// Of one that has a flaw: what it should have been.
std::string flaw_in_words(const Figure& figure);

}  // namespace truelap::wording
