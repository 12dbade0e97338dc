// Loads and stores.
#include "capture/machine_code/arm/translation.h"

namespace truelap::machine_code::arm {
namespace {

using enum Operation;

/// Leaves the address in a temporary, since a load may overwrite the registers that give it.
Operand fixed_address(Translation& translation, const Part& part) {
  Operand place = part.operand;
  if (place.kind == Operand::Kind::number) {
    place.kind = Operand::Kind::in_memory;
    place.in_module = true;
  } else if (place.index != registers::none) {
    if (part.modifier.ends_with("xtw")) {
      translation.emit(part.modifier[0] == 'u' ? zero_extend : copy, spare(1),
                       Operand::of_register(place.index, 4));
      place.index = spare(1).base;
    }
    place.scale = 1 << std::min(part.shift, 4U);
  }
  translation.emit(address_of, spare(), place);
  return Operand::at(spare().base);
}

/// Of one register, or zero if the register says.
std::uint8_t size_in_name(std::string_view name) {
  return name.ends_with('b') ? 1 : name.ends_with('h') ? 2 : name.ends_with("sw") ? 4 : 0;
}

}  // namespace

bool translate_transfer(Translation& translation) {
  const std::string_view name = translation.name;
  const std::vector<Part>& parts = translation.parts;
  const bool loads = name.starts_with("ld");
  if ((!loads && !name.starts_with("st")) || parts.size() < 2) return false;
  auto where =
      std::ranges::find(parts, Operand::Kind::in_memory, [](const Part& part) { return part.operand.kind; });
  if (where == parts.end()) --where;
  if (where->operand.kind != Operand::Kind::in_memory && where->operand.kind != Operand::Kind::number)
    return false;

  Operand place = fixed_address(translation, *where);
  const bool is_plain =
      std::ranges::any_of(std::initializer_list<std::string_view>{"r", "ur", "p", "np", "ar", "lr", "1"},
                          [name](std::string_view stem) { return name.substr(2).starts_with(stem); });
  const bool has_sign = name.substr(3).find('s') != name.npos;
  for (const Part& part : std::span(parts.begin(), where)) {
    const bool is_known = is_plain && part.lanes > 0;
    const unsigned lanes =
        is_known || !part.is_vector || part.is_element ? std::max(1U, part.lanes) : 2 * part.listed;
    place.size = size_in_name(name) != 0 ? size_in_name(name) : part.operand.size;
    if (!is_known && (loads || (!is_plain && !part.is_vector))) forget(translation, part);
    for (unsigned index = 0; index < lanes; ++index, place.number += name == "ld1r" ? 0 : place.size) {
      if (!loads) {
        translation.emit(copy, place, is_known ? part.lane(index) : Operand{}, {}, part.is_vector);
      } else if (is_known && part.operand.kind == Operand::Kind::in_register) {
        translation.emit(place.size < 4 && !has_sign ? zero_extend : copy, part.lane(index), place);
      }
    }
    if (loads && is_known && part.is_vector && !part.is_element && lanes == 1)
      translation.emit(copy, part.lane(1), Operand::of_number(0));
  }
  const Operand base = Operand::of_register(where->operand.base);
  if (where->writes_back) translation.emit(copy, base, spare());
  if (where + 1 != parts.end()) translation.emit(add, base, spare(), where[1].operand);
  return true;
}

}  // namespace truelap::machine_code::arm
