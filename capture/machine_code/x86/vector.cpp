// SSE and AVX, in lanes of 8 bytes. A lane holds one double, one integer or one float; a pair of floats is
// unknown.
#include <array>
#include <optional>
#include <utility>

#include "capture/machine_code/x86/translation.h"

namespace truelap::machine_code::x86 {
namespace {

Operand lane(Operand whole, unsigned index, std::uint8_t size = 8) {
  if (whole.kind == Operand::Kind::in_memory) {
    whole.number += 8 * index;
  } else if (!is_vector(whole)) {
    return whole;
  } else {
    whole.base += index;
  }
  whole.size = size;
  return whole;
}

unsigned lanes_of(const Operand& whole) {
  return std::max(1, whole.size / 8);
}

/// An instruction's operands, whether it has SSE's two or AVX's three.
struct Shape {
  Operand to, left, right;
  unsigned choice = 0;
};

/// Goes through temporaries, since the sources may be lanes of the destination.
void gather(Translation& translation, const Operand& to, const std::vector<Operand>& sources) {
  const auto spare = [](unsigned index) { return Operand::of_register(registers::first_temporary + index); };
  for (unsigned index = 0; index < sources.size(); ++index)
    translation.emit(Operation::copy, spare(index), sources[index]);
  for (unsigned index = 0; index < sources.size(); ++index)
    translation.emit(Operation::copy, lane(to, index), spare(index));
}

/// Where lane `index` of a shuffle's result comes from.
std::optional<Operand> shuffled(const Translation& translation, const Shape& shape, unsigned index) {
  const auto& [to, left, right, choice] = shape;
  const unsigned pair = index & 2, odd = index & 1;
  const Operand& alternate = odd ? right : left;
  if (translation.is({"unpcklpd", "punpcklqdq", "movlhps", "movhps", "movhpd"})) return lane(alternate, pair);
  if (translation.is({"unpckhpd", "punpckhqdq"})) return lane(alternate, pair + 1);
  if (translation.is({"movlps", "movlpd"})) return odd ? lane(left, 1) : lane(right, 0);
  if (translation.name == "movhlps") return lane(odd ? left : right, 1);
  if (translation.name == "movddup") return lane(right, pair);
  if (translation.is({"broadcastsd", "pbroadcastq"})) return lane(right, 0);
  if (translation.name == "shufpd") return lane(alternate, pair + (choice >> index & 1));
  if (translation.name == "permilpd") return lane(right, pair + (choice >> index & 1));
  if (translation.is({"permq", "permpd"})) return lane(right, choice >> 2 * index & 3);
  if (translation.name == "blendpd") return lane(choice >> index & 1 ? right : left, index);
  if (translation.name == "pinsrq") return index == (choice & 1) ? lane(right, 0) : lane(left, index);
  if (translation.name == "pextrq") return lane(right, choice & 1);
  if (translation.is({"extractf128", "extracti128"})) return lane(right, (choice & 1) * 2 + odd);
  if (translation.is({"insertf128", "inserti128"}))
    return pair / 2 == (choice & 1) ? lane(right, odd) : lane(left, index);
  if (translation.name == "palignr" && choice == 8) return odd ? lane(left, pair) : lane(right, pair + 1);
  if (translation.name == "psrldq" && choice == 8) return odd ? Operand::of_number(0) : lane(right, pair + 1);
  if (translation.is({"pshufd", "shufps", "permilps"})) {
    const unsigned halves = choice >> 4 * odd & 15;
    const Operand& from = translation.name == "shufps" ? alternate : right;
    return halves == 0x4 ? lane(from, pair) : halves == 0xe ? lane(from, pair + 1) : Operand{};
  }
  return std::nullopt;
}

bool translate_move(Translation& translation, const Shape& shape) {
  const auto& [to, left, right, choice] = shape;
  const std::string_view name = translation.name;
  std::vector<Operand> sources;
  if (name.starts_with("movdq") || translation.is({"movaps", "movapd", "movups", "movupd", "lddqu"})) {
    for (unsigned index = 0; index < lanes_of(is_vector(to) ? to : right); ++index)
      translation.emit(Operation::copy, lane(to, index), lane(right, index));
  } else if (translation.is({"movsd", "movq", "movss", "movd"})) {
    const std::uint8_t size = name == "movss" || (name == "movd" && to.size != 8 && right.size != 8) ? 4 : 8;
    translation.emit(Operation::copy, lane(to, 0, size), lane(right, 0, size));
    const bool merges = name.starts_with("movs") && is_vector(right);
    if (is_vector(to))
      translation.emit(Operation::copy, lane(to, 1), merges ? lane(left, 1) : Operand::of_number(0));
  } else if (!is_vector(to) && translation.is({"movlps", "movlpd", "movhps", "movhpd"})) {
    translation.emit(Operation::copy, lane(to, 0), lane(right, name[3] == 'h'));
  } else {
    for (unsigned index = 0; index < lanes_of(to); ++index) {
      const std::optional<Operand> source = shuffled(translation, shape, index);
      if (!source) return false;
      sources.push_back(*source);
    }
    gather(translation, to, sources);
  }
  return true;
}

/// As in vfnmadd231sd: the digits say which operands are multiplied, and which is added.
bool translate_fused(Translation& translation) {
  const std::string_view name = translation.name;
  const std::size_t digits = name.find_first_of("123");
  if (translation.operands.size() != 3 || digits > 6 || name.size() != digits + 5) return false;
  const Operand product = Operand::of_register(registers::first_temporary);
  const Operand& to = translation.operands[0];
  for (unsigned index = 0; index < (name.ends_with("pd") ? lanes_of(to) : 1); ++index) {
    const auto operand = [&](std::size_t place) {
      return lane(translation.operands[name[digits + place] - '1'], index, name.ends_with('s') ? 4 : 8);
    };
    translation.emit(Operation::multiply, product, operand(0), operand(1), true);
    if (name.starts_with("fn")) translation.emit(Operation::subtract, product, {}, product, true);
    const bool adds = name.find("add") != std::string_view::npos;
    translation.emit(adds ? Operation::add : Operation::subtract, lane(to, index), product, operand(2), true);
  }
  return true;
}

bool translate_lanewise(Translation& translation, const Shape& shape) {
  using enum Operation;
  constexpr std::array<std::pair<std::string_view, Operation>, 17> stems{{
      {"add", add},
      {"sub", subtract},
      {"mul", multiply},
      {"div", divide},
      {"min", either},
      {"max", either},
      {"xor", bit_xor},
      {"and", bit_and},
      {"or", bit_or},
      {"round", convert},
      {"cvt", convert},
      {"paddq", add},
      {"psubq", subtract},
      {"pxor", bit_xor},
      {"pand", bit_and},
      {"por", bit_or},
      {"punpckldq", convert},
  }};
  const std::string_view name = translation.name;
  const auto found =
      std::ranges::find_if(stems, [&](const auto& row) { return name.starts_with(row.first); });
  if (found == stems.end() || name.starts_with("addsub")) return false;
  const auto& [to, left, right, choice] = shape;
  const Operation operation = found->second;
  const bool is_scalar = name.ends_with("sd") || name.ends_with("ss") || name.ends_with("si");
  const bool clears = (operation == bit_xor || name == "psubq") && is_same_register(left, right);
  if (name == "punpckldq") {
    // Spreads an unsigned integer over two doubles, whose sum is its value.
    translation.emit(convert, lane(to, 0), lane(left, 0));
    translation.emit(convert, lane(to, 1), lane(to, 0));
    return true;
  }
  const bool is_bitwise = operation == bit_xor || operation == bit_and || operation == bit_or;
  if (!is_scalar && !is_bitwise && (name.find("ps") < name.size() || name.find("dq") < name.size()) &&
      name != "psubq")
    return false;
  const std::uint8_t size = !is_scalar                                     ? 8
                            : !is_vector(right)                            ? right.size
                            : name.ends_with("ss") && operation != convert ? 4
                                                                           : 8;
  for (unsigned index = 0; index < (is_scalar ? 1 : lanes_of(to)); ++index) {
    if (clears) {
      translation.emit(copy, lane(to, index), Operand::of_number(0));
    } else if (operation == convert) {
      translation.emit(convert, lane(to, index), lane(right, index, size));
    } else {
      translation.emit(operation, lane(to, index), lane(left, index, size), lane(right, index, size),
                       name[0] != 'p');
    }
  }
  if (is_scalar && is_vector(to) && is_vector(left) && !is_same_register(to, left))
    translation.emit(copy, lane(to, 1), lane(left, 1));
  return true;
}

}  // namespace

void forget(Translation& translation, const Operand& operand) {
  if (operand.kind != Operand::Kind::in_register && operand.kind != Operand::Kind::in_memory) return;
  const unsigned count = std::min<unsigned>(lanes_of(operand), is_vector(operand) ? registers::lanes : 8);
  for (unsigned index = 0; index < count; ++index)
    translation.emit(Operation::copy, lane(operand, index, std::clamp<std::uint8_t>(operand.size, 1, 8)));
}

bool translate_vector(Translation& translation) {
  std::vector<Operand> operands = translation.operands;
  if (translation.name.starts_with('v')) translation.name.remove_prefix(1);
  Shape shape;
  if (operands.back().kind == Operand::Kind::number) {
    shape.choice = operands.back().number & 255;
    operands.pop_back();
  } else if (translation.is({"permilpd", "permilps", "permq", "permpd"})) {
    return false;
  }
  if (operands.size() > 3) return false;
  shape.to = operands[0];
  shape.left = operands[operands.size() == 3 ? 1 : 0];
  shape.right = operands.back();
  if (translation.name.find("comis") != std::string_view::npos) {
    const std::uint8_t size = translation.name.ends_with('s') ? 4 : 8;
    translation.emit(Operation::compare, {}, lane(shape.left, 0, size), lane(shape.right, 0, size), true);
    return true;
  }
  if (translation.name == "haddpd" && lanes_of(shape.to) == 2) {
    const Operand spare = Operand::of_register(registers::first_temporary);
    translation.emit(Operation::add, spare, lane(shape.right, 0), lane(shape.right, 1), true);
    translation.emit(Operation::add, lane(shape.to, 0), lane(shape.left, 0), lane(shape.left, 1), true);
    translation.emit(Operation::copy, lane(shape.to, 1), spare);
    return true;
  }
  if (translation.name.starts_with('f')) return translate_fused(translation);
  return translate_move(translation, shape) || translate_lanewise(translation, shape);
}

}  // namespace truelap::machine_code::x86
