// The ledger of one reading, and of all a stopwatch's.
#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// The reading's terms, beside its partner's. No rows if it has no ledger.
Table ledger_table(const Analysis& analysis, ReadingId reading, Depth depth);

/// Its own work, the reading and its partner.
Bars ledger_bars(const Analysis& analysis, ReadingId reading);

/// Its window in ledger colours, above its own work on the GPU. Absent if there is nothing to draw.
std::optional<Lanes> ledger_lanes(const Analysis& analysis, ReadingId reading);

Table reading_table(const Analysis& analysis, const Stopwatch& stopwatch);

inline Cell value_cell(const Reading& reading) {
  return reading.failed ? Cell("failed") : Cell(reading.value);
}

/// `value`, if the reading has a ledger.
inline Cell ledger_cell(const Reading& reading, Duration value) {
  return reading.has_ledger() ? std::optional(value) : std::nullopt;
}

}  // namespace truelap::sections
