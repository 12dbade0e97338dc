// What the catalogue's clauses can name besides a finding's own facts.
#pragma once

#include <map>

#include "core/runs/repeats.h"

namespace truelap::wording {

using Phrases = std::map<std::string_view, findings::FactValue>;

Phrases phrases_of(const Analysis& analysis, const Stopwatch& stopwatch, const Finding& finding);
Phrases phrases_of(const std::vector<runs::Mode>& modes);

/// Those that differ from one dialect to the next. One that a dialect has no word for is absent.
Phrases phrases_of(findings::Dialect dialect);

/// The name of a CUresult that a timing mistake can cause, with its number.
std::string error_text(std::int64_t result);

}  // namespace truelap::wording
