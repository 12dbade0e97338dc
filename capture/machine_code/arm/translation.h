#pragma once

#include "capture/machine_code/arm/syntax.h"
#include "capture/machine_code/translation.h"

namespace truelap::machine_code::arm {

struct Translation : machine_code::Translation {
  std::vector<Part> parts;

  /// Where operand `index` is written. The zero register is nowhere, but has a size.
  Operand to(std::size_t index = 0) const {
    Operand operand = from(index);
    if (operand.kind == Operand::Kind::number) operand.kind = Operand::Kind::unknown;
    return operand;
  }
  /// Unknown if there are too few.
  Operand from(std::size_t index) const { return index < parts.size() ? parts[index].operand : Operand{}; }
};

inline Operand spare(unsigned index = 0, std::uint8_t size = 8) {
  return Operand::of_register(registers::first_temporary + index, size);
}

/// Each returns false for an instruction that it does not know.
bool translate_integer(Translation& translation);
bool translate_real(Translation& translation);
bool translate_transfer(Translation& translation);

Condition condition_named(std::string_view name);

/// Makes all of the register unknown.
void forget(Translation& translation, const Part& part);

}  // namespace truelap::machine_code::arm
