#include <array>

#include "capture/machine_code/arm/translation.h"

namespace truelap::machine_code::arm {
namespace {

using enum Operation;

/// "sxtw", "uxtb" and the like.
void extend(Translation& translation, std::string_view name, const Operand& to, Operand from) {
  from.size = 1 << std::min<std::size_t>(3, std::string_view("bhwx").find(name.back()));
  translation.emit(name[0] == 'u' ? zero_extend : copy, to, from);
}

/// Operand `index`, after its shift or extension.
Operand modified(Translation& translation, std::size_t index) {
  if (index >= translation.parts.size()) return {};
  const Part& part = translation.parts[index];
  if (part.modifier.empty()) return part.operand;
  const Operand result = spare(1, translation.from(0).size);
  Operand value = part.operand;
  if (part.modifier.size() == 4) extend(translation, part.modifier, result, std::exchange(value, result));
  if (part.modifier == "ror") return {};
  if (part.shift == 0) return value;
  translation.emit(part.modifier == "lsr"   ? shift_right
                   : part.modifier == "asr" ? shift_right_signed
                                            : shift_left,
                   result, value, Operand::of_number(part.shift));
  return result;
}

Operand inverted(Translation& translation, const Operand& value) {
  translation.emit(bit_xor, spare(1, translation.from(0).size), value, Operand::of_number(-1));
  return spare(1, translation.from(0).size);
}

bool translate_move(Translation& translation) {
  const Operand to = translation.to();
  const std::string_view name = translation.name;
  if (translation.is({"mov", "movz"})) {
    translation.emit(copy, to, modified(translation, 1));
  } else if (translation.is({"movn", "mvn"})) {
    translation.emit(subtract, to, Operand::of_number(-1), modified(translation, 1));
  } else if (name == "movk") {
    const std::uint64_t field = std::uint64_t{0xffff} << translation.parts[1].shift;
    translation.emit(bit_and, to, to, Operand::of_number(static_cast<std::int64_t>(~field)));
    translation.emit(bit_or, to, to, modified(translation, 1));
  } else if (name.size() == 4 && name.substr(1, 2) == "xt") {
    extend(translation, name, to, translation.from(1));
  } else if (translation.is({"sbfiz", "ubfiz"}) && translation.from(3).number == 32) {
    extend(translation, name[0] == 's' ? "sxtw" : "uxtw", to, translation.from(1));
    translation.emit(shift_left, to, to, translation.from(2));
  } else if (translation.is({"sbfiz", "ubfiz", "sbfx", "ubfx"})) {
    translation.emit(convert, to, translation.from(3).number >= 16 ? translation.from(1) : Operand{});
  } else if (name == "mrs" && translation.parts[1].modifier == "tpidr_el0") {
    // Thread-local storage is left at small plain addresses, which no other object has.
    translation.emit(copy, to, Operand::of_number(0));
  } else {
    return false;
  }
  return true;
}

bool translate_comparison(Translation& translation) {
  const Operand left = translation.from(0), result = spare(0, left.size);
  if (translation.name == "cmp") {
    translation.emit(compare, {}, left, modified(translation, 1));
  } else if (translation.name == "cmn") {
    translation.emit(subtract, result, Operand::of_number(0), modified(translation, 1));
    translation.emit(compare, {}, left, result);
  } else if (translation.name == "tst") {
    translation.emit(bit_and, result, left, modified(translation, 1));
    translation.emit(test, {}, result);
  } else if (translation.is({"ccmp", "ccmn", "fccmp", "fccmpe"})) {
    // It uses the last comparison, and its own decides nothing.
    translation.emit(select, {});
    translation.emit(convert, result, left);
    translation.emit(compare, {}, result, translation.from(1), translation.name[0] == 'f');
  } else {
    return false;
  }
  return true;
}

bool translate_choice(Translation& translation) {
  const std::string_view name = translation.name;
  const Operand to = translation.to(), other = spare(0, to.size);
  const auto change = [&](const Operand& value) {
    if (name.ends_with("inc")) {
      translation.emit(add, other, value, Operand::of_number(1));
    } else {
      translation.emit(subtract, other, Operand::of_number(name.ends_with("inv") ? -1 : 0), value);
    }
    return other;
  };
  if (translation.is({"cset", "csetm"})) {
    translation.emit(select, to, Operand::of_number(0), Operand::of_number(name == "cset" ? 1 : -1));
  } else if (translation.is({"csel", "fcsel"})) {
    translation.emit(select, to, translation.from(2), translation.from(1), name[0] == 'f');
  } else if (translation.is({"csinc", "csinv", "csneg"})) {
    translation.emit(select, to, change(translation.from(2)), translation.from(1));
  } else if (translation.is({"cinc", "cinv", "cneg"})) {
    translation.emit(select, to, translation.from(1), change(translation.from(1)));
  } else {
    return false;
  }
  translation.result.condition = condition_named(translation.parts.back().modifier);
  return true;
}

bool translate_product(Translation& translation) {
  const Operand to = translation.to(), product = spare(0, to.size);
  if (translation.is({"smulh", "umulh"})) {
    // The factor is usually a reciprocal, whose top bit is no sign.
    translation.emit(convert, spare(0), translation.from(1));
    translation.emit(convert, spare(1), translation.from(2));
    translation.emit(multiply, to, spare(0), spare(1));
    return true;
  }
  const bool adds = translation.is({"mul", "smull", "umull", "madd", "smaddl", "umaddl"});
  if (!adds && !translation.is({"mneg", "smnegl", "umnegl", "msub", "smsubl", "umsubl"})) return false;
  translation.emit(multiply, product, translation.from(1), translation.from(2));
  translation.emit(adds ? add : subtract, to,
                   translation.parts.size() > 3 ? translation.from(3) : Operand::of_number(0), product);
  return true;
}

bool translate_arithmetic(Translation& translation) {
  constexpr std::array<std::pair<std::string_view, Operation>, 13> operations{{
      {"add", add},
      {"sub", subtract},
      {"neg", subtract},
      {"and", bit_and},
      {"bic", bit_and},
      {"orr", bit_or},
      {"orn", bit_or},
      {"eor", bit_xor},
      {"lsl", shift_left},
      {"lsr", shift_right},
      {"asr", shift_right_signed},
      {"sdiv", divide},
      {"udiv", divide},
  }};
  std::string_view name = translation.name;
  const bool sets_flags = name.ends_with('s');
  name.remove_suffix(sets_flags);
  const auto* found = std::ranges::find(operations, name, [](const auto& row) { return row.first; });
  if (found == operations.end()) return false;
  Operand right = modified(translation, translation.parts.size() - 1);
  if (name == "bic" || name == "orn") right = inverted(translation, right);
  translation.emit(found->second, translation.to(),
                   name == "neg" ? Operand::of_number(0) : translation.from(1), right);
  if (sets_flags) translation.emit(test, {}, translation.to());
  return true;
}

}  // namespace

bool translate_integer(Translation& translation) {
  if (translation.parts.size() < 2) return false;
  if (translate_comparison(translation) || translate_choice(translation)) return true;
  return std::ranges::none_of(translation.parts, &Part::is_vector) &&
         (translate_move(translation) || translate_product(translation) || translate_arithmetic(translation));
}

}  // namespace truelap::machine_code::arm
