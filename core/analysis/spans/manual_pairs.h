// --pair and --unpair.
#pragma once

#include "core/analysis/spans/draft.h"
#include "core/analysis/spans/observed_pairs.h"
#include "core/analysis/spans/printed_backing.h"

namespace truelap::spans {

/// Whether `pair` names these two sites.
bool is_named_by(const Sites& sites, SiteId start, SiteId stop, const SitePair& pair);

/// Adds a candidate for each two places that `pair` names. Returns whether there were any.
bool add_manual_pair(const Sites& sites, const SitePair& pair, std::vector<Reader>& readers);

/// Says why no thread read a clock at both ends of `pair`, and which reads are nearest.
Notice why_not_paired(const Draft& draft, const SitePair& pair);

/// The places that the user can name.
std::vector<ClockSite> clock_sites_of(const Trace& trace, const Sites& sites,
                                      const std::vector<Reader>& readers);

}  // namespace truelap::spans
