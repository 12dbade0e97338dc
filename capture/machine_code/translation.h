// Instructions are told apart by mnemonic, since Capstone's identifiers differ between its versions.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

#include "capture/machine_code/instruction.h"

namespace truelap::machine_code {

/// One instruction, on its way to steps.
struct Translation {
  std::string_view name;
  Instruction result;

  bool is(std::initializer_list<std::string_view> names) const {
    return std::ranges::find(names, name) != names.end();
  }
  void emit(Operation operation, Operand to, Operand left = {}, Operand right = {}, bool real = false) {
    result.steps.push_back({operation, to, left, right, real});
  }
};

}  // namespace truelap::machine_code
