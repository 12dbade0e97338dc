#pragma once

#include <cstdint>
#include <span>

namespace truelap::spool::python {

/// The line of the instruction at a byte offset, from a copy of its code's line table; 0 if it has none. The
/// interpreter's own function would follow pointers that another thread may have freed.
int line_at(std::span<const std::uint8_t> table, int minor_version, int first_line, int offset);

}  // namespace truelap::spool::python
