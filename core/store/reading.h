#pragma once

#include <filesystem>
#include <functional>

#include "core/model/trace.h"

namespace truelap::store {

/// Checks that `path` is a plain file, calls `read`, and turns its failures into an Error that names the
/// file.
Capture read_naming_file(const std::filesystem::path& path, const std::function<Capture()>& read);

}  // namespace truelap::store
