#pragma once

#include <map>

#include "core/model/trace.h"

namespace truelap::launch {

/// Notes the size and checksum of each source file that the draft's frames name, and keeps the lines that a
/// report may cite.
void add_sources(Trace& draft);

/// The same for sources that are in no file, by the name in their frames.
using SourceTexts = std::map<std::string, std::string>;
void add_sources(Trace& draft, const SourceTexts& texts);

}  // namespace truelap::launch
