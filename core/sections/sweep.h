#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// With `selected`, the other series are faint.
Plot sweep_plot(const runs::Sweep& sweep, bool logarithmic = false, std::optional<std::size_t> selected = {});

/// A row for each series.
Table sweep_table(const runs::Sweep& sweep);

}  // namespace truelap::sections
