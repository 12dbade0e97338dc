// Instructions are told apart by mnemonic, since Capstone's identifiers differ between its versions.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "capture/machine_code/instruction.h"

namespace truelap::machine_code::x86 {

constexpr Register rax = registers::result;
constexpr Register rdi = registers::first_argument;
constexpr Register rsi = rdi + 1;
constexpr Register rdx = rdi + 2;
constexpr Register rcx = rdi + 3;
constexpr Register rbp = registers::first_preserved;

struct Translation {
  std::string_view name;
  std::vector<Operand> operands;  ///< In Intel's order. A vector's size is that of all its lanes.
  Instruction result;

  bool is(std::initializer_list<std::string_view> names) const {
    return std::ranges::find(names, name) != names.end();
  }
  void emit(Operation operation, Operand to, Operand left = {}, Operand right = {}, bool real = false) {
    result.steps.push_back({operation, to, left, right, real});
  }
};

inline bool is_vector(const Operand& operand) {
  return operand.kind == Operand::Kind::in_register && operand.base >= registers::first_vector;
}

inline bool is_same_register(const Operand& left, const Operand& right) {
  return left.kind == Operand::Kind::in_register && right.kind == left.kind && left.base == right.base;
}

/// Each returns false for an instruction that it does not know.
bool translate_integer(Translation& translation);
bool translate_vector(Translation& translation);

/// Makes all of `operand` unknown.
void forget(Translation& translation, const Operand& operand);

}  // namespace truelap::machine_code::x86
