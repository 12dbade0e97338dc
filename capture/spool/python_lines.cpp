#include "capture/spool/python_lines.h"

namespace truelap::spool::python {
namespace {

/// Six bits to a byte, lowest first, with the sign in the lowest bit of all.
unsigned signed_number_at(std::span<const std::uint8_t> table, std::size_t at) {
  unsigned value = 0;
  for (unsigned shift = 0; at < table.size() && shift < 32; ++at, shift += 6) {
    value |= (table[at] & 0x3fU) << shift;
    if ((table[at] & 0x40) == 0) break;
  }
  return (value & 1) != 0 ? -(value >> 1) : value >> 1;
}

/// From 3.11, an entry starts with a byte that has its top bit set, then its form and its number of
/// instructions.
int line_in_locations(std::span<const std::uint8_t> table, unsigned line, int offset) {
  constexpr unsigned first_one_line_form = 10, first_long_form = 13, no_line = 15;
  for (std::size_t at = 0; at < table.size(); ++at) {
    if ((table[at] & 0x80) == 0) continue;
    const unsigned form = table[at] >> 3 & 15;
    if (form >= first_one_line_form && form != no_line)
      line += form < first_long_form ? form - first_one_line_form : signed_number_at(table, at + 1);
    offset -= 2 * ((table[at] & 7) + 1);
    if (offset < 0) return static_cast<int>(line);
  }
  return 0;
}

}  // namespace

int line_at(std::span<const std::uint8_t> table, int minor_version, int first_line, int offset) {
  if (minor_version >= 11) return line_in_locations(table, first_line, offset);
  // Pairs of a length and a step in lines. In 3.9 the step follows that code, and in 3.10 it precedes it.
  unsigned line = first_line;
  for (std::size_t at = 0; at + 1 < table.size(); at += 2) {
    const auto step = static_cast<std::int8_t>(table[at + 1]);
    offset -= table[at];
    if (minor_version == 9 ? offset >= 0 : step != INT8_MIN) line += step;
    if (offset < 0) break;
  }
  return static_cast<int>(line);
}

}  // namespace truelap::spool::python
