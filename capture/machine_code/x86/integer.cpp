#include <array>
#include <utility>

#include "capture/machine_code/x86/translation.h"

namespace truelap::machine_code::x86 {
namespace {

bool translate_stack(Translation& translation) {
  using enum Operation;
  const Operand stack = Operand::of_register(registers::stack), top = Operand::at(registers::stack);
  const auto pop_into = [&](const Operand& to) {
    translation.emit(copy, to, top);
    translation.emit(add, stack, stack, Operand::of_number(8));
  };
  if (translation.name == "leave") {
    translation.emit(copy, stack, Operand::of_register(rbp));
    pop_into(Operand::of_register(rbp));
  } else if (translation.name == "push" && !translation.operands.empty()) {
    translation.emit(copy, Operand::at(registers::stack, -8), translation.operands[0]);
    translation.emit(add, stack, stack, Operand::of_number(-8));
  } else if (translation.name == "pop" && !translation.operands.empty()) {
    pop_into(translation.operands[0]);
  } else {
    return false;
  }
  return true;
}

bool translate_one_operand(Translation& translation) {
  using enum Operation;
  const Operand only = translation.operands[0];
  const Operand low = Operand::of_register(rax, only.size), high = Operand::of_register(rdx, only.size);
  if (translation.is({"inc", "dec"})) {
    translation.emit(add, only, only, Operand::of_number(translation.name == "inc" ? 1 : -1));
    translation.emit(test, {}, only);
  } else if (translation.name == "neg") {
    translation.emit(subtract, only, Operand::of_number(0), only);
    translation.emit(test, {}, only);
  } else if (translation.name == "not") {
    translation.emit(subtract, only, Operand::of_number(-1), only);
  } else if (translation.is({"mul", "imul"})) {
    // The factor is usually a reciprocal, whose top bit is no sign.
    const Operand first = Operand::of_register(registers::first_temporary);
    const Operand second = Operand::of_register(registers::first_temporary + 1);
    translation.emit(convert, first, low);
    translation.emit(convert, second, only);
    translation.emit(multiply, low, first, second);
    translation.emit(convert, high, low);
    translation.emit(test, {});
  } else if (translation.is({"div", "idiv"})) {
    translation.emit(divide, low, low, only);
    translation.emit(convert, high, low);
  } else {
    return false;
  }
  return true;
}

bool translate_arithmetic(Translation& translation) {
  using enum Operation;
  constexpr std::array<std::pair<std::string_view, Operation>, 13> operations{{
      {"add", add},
      {"sub", subtract},
      {"imul", multiply},
      {"and", bit_and},
      {"or", bit_or},
      {"xor", bit_xor},
      {"shl", shift_left},
      {"sal", shift_left},
      {"shr", shift_right},
      {"sar", shift_right_signed},
      {"shlx", shift_left},
      {"shrx", shift_right},
      {"sarx", shift_right_signed},
  }};
  const auto found =
      std::ranges::find(operations, translation.name, [](const auto& row) { return row.first; });
  if (found == operations.end()) return false;
  const Operation operation = found->second;
  const Operand to = translation.operands[0], left = translation.operands.end()[-2],
                right = translation.operands.back();
  if ((operation == bit_xor || operation == subtract) && is_same_register(left, right)) {
    translation.emit(copy, to, Operand::of_number(0));
  } else {
    translation.emit(operation, to, left, right);
  }
  if (!translation.name.ends_with('x')) translation.emit(test, {}, to);
  return true;
}

bool translate_two_operands(Translation& translation) {
  using enum Operation;
  const Operand to = translation.operands[0], from = translation.operands[1];
  const Operand spare = Operand::of_register(registers::first_temporary, to.size);
  if (translation.is({"mov", "movabs", "movsx", "movsxd"})) {
    translation.emit(copy, to, from);
  } else if (translation.name == "movzx") {
    translation.emit(zero_extend, to, from);
  } else if (translation.name == "lea") {
    translation.emit(address_of, to, from);
  } else if (translation.name == "cmp") {
    translation.emit(compare, {}, to, from);
  } else if (translation.name == "test" && is_same_register(to, from)) {
    translation.emit(compare, {}, to, Operand::of_number(0));
  } else if (translation.name == "test") {
    translation.emit(bit_and, spare, to, from);
    translation.emit(test, {}, spare);
  } else if (translation.name == "xchg") {
    translation.emit(copy, spare, to);
    translation.emit(copy, to, from);
    translation.emit(copy, from, spare);
  } else if (translation.is({"adc", "sbb"}) && !is_same_register(to, from)) {
    translation.emit(translation.name == "adc" ? add : subtract, spare, to, from);
    translation.emit(convert, to, spare);
    translation.emit(test, {}, to);
  } else if (translation.name == "mulx") {
    translation.emit(convert, spare, translation.operands.back());
    translation.emit(multiply, spare, spare, Operand::of_register(rdx, to.size));
    translation.emit(convert, from, spare);
    translation.emit(convert, to, spare);
  } else if (translation.name == "rep movsq") {
    translation.emit(multiply, spare, Operand::of_register(rcx), Operand::of_number(8));
    translation.emit(copy_block, Operand::of_register(rdi), Operand::of_register(rsi), spare);
    for (const Register moved : {rdi, rsi})
      translation.emit(add, Operand::of_register(moved), Operand::of_register(moved), spare);
    translation.emit(copy, Operand::of_register(rcx), Operand::of_number(0));
  } else {
    return translate_arithmetic(translation);
  }
  return true;
}

}  // namespace

bool translate_integer(Translation& translation) {
  if (translation.is({"nop", "endbr64", "vzeroupper"}) || translation.name.starts_with("prefetch"))
    return true;
  if (translate_stack(translation)) return true;
  if (translation.name == "cdqe") {
    translation.emit(Operation::copy, Operand::of_register(rax), Operand::of_register(rax, 4));
    return true;
  }
  if (translation.is({"cdq", "cqo"})) {
    forget(translation, Operand::of_register(rdx));
    return true;
  }
  if (translation.operands.empty()) return false;
  return translation.operands.size() == 1 ? translate_one_operand(translation)
                                          : translate_two_operands(translation);
}

}  // namespace truelap::machine_code::x86
