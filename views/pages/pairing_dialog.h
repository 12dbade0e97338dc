#pragma once

#include <QWidget>
#include <optional>

#include "core/analysis/analysis.h"

namespace truelap::views {

/// Lets the user say which sites of clock reads form a stopwatch, and which do not. Absent if cancelled.
std::optional<spans::Overrides> ask_for_pairing(QWidget* parent, const std::vector<spans::ClockSite>& sites,
                                                spans::Overrides options);

/// Puts `sites` in the list of pairs or of non-pairs, and takes them out of the other.
void set_paired(spans::Overrides& options, const spans::SitePair& sites, bool paired);

}  // namespace truelap::views
