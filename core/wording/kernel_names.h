#pragma once

#include <string>

#include "core/model/trace.h"

namespace truelap::wording {

/// What a kernel does, as far as its demangled name says: "elementwise add<float>" for 400 letters of
/// template.
std::string readable_name(const std::string& demangled);

/// "199 MB to GPU 0, on faults".
std::string describe_migration(const Trace& trace, const Migration& migration);

}  // namespace truelap::wording
