#pragma once

#include <vector>

#include "capture/machine_code/translation.h"

namespace truelap::machine_code::x86 {

constexpr Register rax = registers::result;
constexpr Register rdi = registers::first_argument;
constexpr Register rsi = rdi + 1;
constexpr Register rdx = rdi + 2;
constexpr Register rcx = rdi + 3;
constexpr Register rbp = registers::first_preserved;

struct Translation : machine_code::Translation {
  std::vector<Operand> operands;  ///< In Intel's order. A vector's size is that of all its lanes.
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
