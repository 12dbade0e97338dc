#pragma once

#include <vector>

#include "core/analysis/spans/candidates.h"

namespace truelap::spans {

struct ChosenPair {
  const Candidate* candidate = nullptr;
  Confidence confidence = Confidence::low;
};

/// Decides which candidates are stopwatches. Those with backing come first. The other places are paired like
/// brackets, for the highest total score, and a place that is left over may end one lap and start the next.
///
/// A pair whose work was not waited for would be called `wrong`, so it needs more: it has low confidence
/// unless every reading of the program without it scores clearly less.
std::vector<ChosenPair> choose_pairs(const ReadSequence& sequence, const std::vector<Candidate>& candidates);

}  // namespace truelap::spans
