// The operands of an A64 instruction, from Capstone's text, which differs less between its versions than its
// structures do.
#pragma once

#include <string_view>
#include <vector>

#include "capture/machine_code/instruction.h"

namespace truelap::machine_code::arm {

Register general_register(unsigned number);
/// The first of its two lanes.
Register vector_register(unsigned number);

struct Part {
  /// The zero register is a number. Of a vector, its first lane that is meant.
  Operand operand;
  bool is_vector = false;
  /// How many lanes of 8 bytes it spans; zero if its elements are smaller, or if it is a list of several.
  unsigned lanes = 1;
  bool is_element = false;
  unsigned listed = 1;  ///< How many vectors, in a row from `number`.
  unsigned number = 0;  ///< Of a vector.

  /// "lsl", "sxtw" and the like, of a register or a memory operand's index; and its count.
  std::string_view modifier;
  unsigned shift = 0;
  bool writes_back = false;

  Operand lane(unsigned index) const;
};

/// A word that is no operand, such as a condition, is a part with only a `modifier`.
std::vector<Part> parse_operands(std::string_view text);

}  // namespace truelap::machine_code::arm
