#pragma once

#include <string>

namespace truelap::wording {

/// What a kernel does, as far as its demangled name says: "elementwise add<float>" for 400 letters of
/// template.
std::string readable_name(const std::string& demangled);

}  // namespace truelap::wording
