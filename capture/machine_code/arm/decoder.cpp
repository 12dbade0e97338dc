#include "capture/machine_code/arm/decoder.h"

#include <array>

#include "capture/machine_code/arm/translation.h"
#include "capture/machine_code/disassembler.h"
#include "capture/machine_code/elf_image.h"

namespace truelap::machine_code::arm {
namespace {

constexpr std::uint8_t instruction_size = 4;

/// An instruction's bits, for the few that are looked at from their neighbours.
struct Bits {
  std::uint32_t word = 0;

  static Bits at(const ElfImage& image, std::uint64_t address) {
    Bits bits;
    if (const std::string_view code = image.code_at(address); code.size() >= instruction_size)
      std::memcpy(&bits.word, code.data(), instruction_size);
    return bits;
  }
  unsigned destination() const { return word & 31; }
  unsigned base() const { return word >> 5 & 31; }
  bool adds_registers() const { return (word & 0xff00'0000) == 0x8b00'0000; }
  bool sets_by_condition() const { return (word & 0x7fff'0fe0) == 0x1a9f'07e0; }
  /// b.hs, b.lo, b.hi or b.ls.
  bool branches_unsigned() const {
    return (word & 0xff00'001e) == 0x5400'0002 || (word & 0xff00'001e) == 0x5400'0008;
  }
  bool returns_with_authentication() const { return (word & 0xffff'fbff) == 0xd65f'0bff; }
  /// What it adds to its base, if it is an `add`, a load or a store with a plain offset.
  std::optional<std::uint64_t> offset() const {
    const std::uint64_t field = word >> 10 & 0xfff;
    if ((word & 0xffc0'0000) == 0x9100'0000) return field;
    if ((word & 0x3b00'0000) != 0x3900'0000) return std::nullopt;
    const bool is_whole_vector = (word & 0x0480'0000) == 0x0480'0000;
    return field << (is_whole_vector ? 4 : word >> 30);
  }
};

Operand place_in_module(std::uint64_t address) {
  return {.kind = Operand::Kind::in_memory, .in_module = true, .number = static_cast<std::int64_t>(address)};
}

/// `adrp` gives a page, and later instructions the place in it.
void translate_page(Translation& translation, const ElfImage& image, std::uint64_t address) {
  constexpr unsigned looked_ahead = 24;
  constexpr std::uint32_t jump_to_x17 = 0xd61f'0220;
  const auto later = [&](std::uint64_t count) { return Bits::at(image, address + count * instruction_size); };
  const std::uint64_t page = translation.from(1).number;
  const unsigned holder = later(0).destination();
  // The stub of an imported function is one jump through its slot.
  if (holder == 16 && later(1).offset() && (later(3).word == jump_to_x17 || later(4).word == jump_to_x17)) {
    translation.result.flow = Flow::jump;
    translation.result.target = place_in_module(page + later(1).offset().value_or(0));
    return;
  }
  translation.emit(Operation::address_of, translation.to(), place_in_module(page));
  // These steps do nothing but name the variables.
  for (unsigned count = 1; count <= looked_ahead; ++count) {
    if (const auto offset = later(count).offset(); offset && later(count).base() == holder)
      translation.emit(Operation::address_of, {}, place_in_module(page + *offset));
  }
}

/// `subs`, whose flags serve the next instruction.
void translate_subtraction(Translation& translation, Bits next) {
  Translation comparison{{"cmp"}, {translation.parts[1], translation.parts[2]}};
  // Unoptimised, clang compares by subtracting into a register that it never reads.
  if (next.sets_by_condition() || next.branches_unsigned()) translate_integer(comparison);
  translation.result.steps = comparison.result.steps;
  if (next.sets_by_condition()) return forget(translation, translation.parts[0]);
  if (next.branches_unsigned()) translation.name = "sub";
  translate_integer(translation);
}

bool translate_control(Translation& translation) {
  Instruction& result = translation.result;
  const std::string_view name = translation.name;
  if (translation.is({"ret", "brk", "udf", "hlt"})) {
    result.flow = name == "ret" ? Flow::leave : Flow::trap;
    return true;
  }
  if (translation.is({"b", "br", "bl", "blr"})) {
    result.flow = name.starts_with("bl") ? Flow::call : Flow::jump;
  } else if (name.starts_with("b.")) {
    result.flow = Flow::branch;
    result.condition = condition_named(name.substr(2));
  } else if (translation.is({"cbz", "cbnz", "tbz", "tbnz"})) {
    const bool if_zero = name.size() == 3;
    Operand value = translation.from(0);
    const bool is_sign = name[0] == 't' && translation.from(1).number == 8 * value.size - 1;
    if (name[0] == 't' && !is_sign) {
      translation.emit(Operation::bit_and, spare(), std::exchange(value, spare()),
                       Operand::of_number(std::int64_t{1} << (translation.from(1).number & 63)));
    }
    translation.emit(Operation::compare, {}, value, Operand::of_number(0));
    result.flow = Flow::branch;
    result.keeps_flags = true;
    result.condition = condition_named(is_sign ? (if_zero ? "ge" : "lt") : (if_zero ? "eq" : "ne"));
  } else {
    return false;
  }
  result.target = translation.from(translation.parts.size() - 1);
  result.target.in_module = result.target.kind == Operand::Kind::number;
  return true;
}

class CapstoneDecoder : public Decoder {
 public:
  bool works() const { return disassembler_.works(); }

  Instruction decode(const ElfImage& image, std::uint64_t address) override {
    const Bits bits = Bits::at(image, address);
    if (bits.word == 0 || address % instruction_size != 0) return {.flow = Flow::trap};
    if (bits.returns_with_authentication()) return {.flow = Flow::leave, .size = instruction_size};
    Translation translation;
    translation.result.size = instruction_size;
    const cs_insn* decoded = disassembler_.decode(image, address);
    if (!decoded) {
      // Newer than this Capstone, as atomics and SVE may be. Nearly all have their result in the same bits.
      translation.emit(Operation::copy, Operand::of_register(general_register(bits.destination())));
      forget(translation, {.operand = spare(), .is_vector = true, .number = bits.destination()});
      translation.emit(Operation::test, {});
      return std::move(translation.result);
    }
    translation.name = decoded->mnemonic;
    translation.parts = parse_operands(decoded->op_str);
    if (translation.name == "subs" && translation.parts.size() == 3) {
      translate_subtraction(translation, Bits::at(image, address + instruction_size));
    } else if (translation.name == "adrp") {
      translate_page(translation, image, address);
    } else if (translation.name == "adr") {
      translation.emit(Operation::address_of, translation.to(), place_in_module(translation.from(1).number));
    } else if (translate_control(translation)) {
      // A case lies at an offset from some base. A tail call's target is loaded whole.
      for (std::uint64_t back = 1; back <= 3 && translation.name == "br"; ++back) {
        const Bits earlier = Bits::at(image, address - back * instruction_size);
        translation.result.picks_case |= earlier.adds_registers() && earlier.destination() == bits.base();
      }
    } else if (!translate_transfer(translation) && !translate_integer(translation) &&
               !translate_real(translation)) {
      translation.result.steps.clear();
      if (!translation.parts.empty()) forget(translation, translation.parts[0]);
      if (translation.name.ends_with('s') && !translation.parts.empty() && !translation.parts[0].is_vector)
        translation.emit(Operation::test, {});
    }
    return std::move(translation.result);
  }

 private:
  // By number, since Capstone 6 renames it.
  Disassembler disassembler_{static_cast<cs_arch>(1), CS_MODE_LITTLE_ENDIAN};
};

}  // namespace

Condition condition_named(std::string_view name) {
  using enum Condition;
  constexpr std::array<std::pair<std::string_view, Condition>, 12> names{{
      {"eq", equal},
      {"ne", unequal},
      {"lt", less},
      {"mi", less},
      {"le", less_or_equal},
      {"gt", greater},
      {"ge", greater_or_equal},
      {"pl", greater_or_equal},
      {"lo", below},
      {"ls", below_or_equal},
      {"hi", above},
      {"hs", above_or_equal},
  }};
  const auto* found = std::ranges::find(names, name, [](const auto& row) { return row.first; });
  return found == names.end() ? unknown : found->second;
}

std::unique_ptr<Decoder> make_decoder() {
  auto decoder = std::make_unique<CapstoneDecoder>();
  return decoder->works() ? std::move(decoder) : nullptr;
}

}  // namespace truelap::machine_code::arm
