#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// The stopwatches and the kernels, with the causes of their changes.
void add_compared(std::vector<Block>& blocks, const runs::Comparison& comparison);
void add_changed_conditions(std::vector<Block>& blocks, const runs::Comparison& comparison);
Members comparison_data(const runs::Comparison& comparison);

/// A row for each subject, in their order.
Table comparison_table(const runs::Comparison& comparison);

/// Why a subject changed; nothing if it did not.
std::string cause_of(const runs::ComparedSubject& row);

/// What else differs, and what to know of the runs.
std::vector<Block> comparison_notes(const runs::Comparison& comparison);

}  // namespace truelap::sections
