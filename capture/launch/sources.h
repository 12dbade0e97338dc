#pragma once

#include "core/model/trace.h"

namespace truelap::launch {

/// Notes the size and checksum of each source file that the draft's frames name, and keeps the lines that a
/// report may cite.
void add_sources(Trace& draft);

}  // namespace truelap::launch
