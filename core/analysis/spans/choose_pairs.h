#pragma once

#include "core/analysis/spans/candidates.h"

namespace truelap::spans {

struct ChosenPair {
  const Candidate* candidate = nullptr;
  Confidence confidence = Confidence::low;
};

/// Decides which candidates are stopwatches, apart from the places that are taken by an observed pair. Those
/// that were printed come first. The other places are paired like brackets, for the highest total worth, and
/// one that is left over may share a read with a neighbour.
///
/// A pair whose work was not waited for would be called `wrong`, so it needs more: it has low confidence
/// unless every reading of the program without it is worth clearly less.
std::vector<ChosenPair> choose_pairs(const ReadSequence& sequence, const std::vector<Candidate>& candidates,
                                     std::vector<bool> is_taken);

}  // namespace truelap::spans
