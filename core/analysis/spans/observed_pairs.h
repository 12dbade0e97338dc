#pragma once

#include <set>

#include "core/analysis/spans/sites.h"

namespace truelap::spans {

/// The readings of one host stopwatch.
struct HostPair {
  SiteId start = no_id;  ///< Canonical. A loop's first round may start elsewhere.
  SiteId stop = no_id;
  SiteId asked_at = no_id;
  Pairing pairing = Pairing::observed;
  Confidence confidence = Confidence::high;
  std::vector<std::pair<ClockReadId, ClockReadId>> reads;  ///< Start and stop, in order of stop.
};

struct ObservedPairs {
  std::vector<HostPair> pairs;
  std::set<std::pair<SiteId, SiteId>> sites;  ///< Of every start and stop that were subtracted; canonical.
};

/// Sorts the capture's subtractions into stopwatches. Two reads count once, however often they are
/// subtracted.
ObservedPairs observed_pairs(const Trace& trace, const Sites& sites);

}  // namespace truelap::spans
