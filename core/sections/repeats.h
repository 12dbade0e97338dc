// One stopwatch or kernel over repeated runs.
#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// Its summary, and its modes or the conditions that it ran in.
Section repeated_section(const runs::Repeated& repeated);

/// The runs that measured it, in the order of the strip plot's columns.
std::vector<std::uint32_t> runs_shown(const runs::Repeated& repeated);

Plot strip_plot(const Report& report, const runs::Repeated& repeated, const std::string& title);
Plot run_histograms(const Report& report, const runs::Repeated& repeated, const std::string& title);

}  // namespace truelap::sections
