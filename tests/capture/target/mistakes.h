#pragma once

#include <string>

namespace truelap::target {

/// A small benchmark with the named flaw: no_wait, side_stream, bandwidth, gaps, long_kernel or profiled.
void make_mistake(const std::string& name);

}  // namespace truelap::target
