#pragma once

#include "core/sections/sections.h"

namespace truelap::sections {

/// The first process's keys, with `processes` for the others. docs/profile.md has them.
Members profile_data(const Trace& trace, const blame::RunProfile& run);
Items each_step_data(const Trace& trace, const blame::RunProfile& run);
Records profile_records(const Trace& trace, const blame::RunProfile& run);
/// `file`, `line`, `function`, `place`, `source`.
Members citation_data(const blame::Citation& citation);
std::string_view name_of(HostMemory memory);

}  // namespace truelap::sections
