#include "capture/machine_code/x86/decoder.h"

#include <array>

#include "capture/machine_code/disassembler.h"
#include "capture/machine_code/x86/translation.h"

namespace truelap::machine_code::x86 {
namespace {

/// In the order of `registers`.
constexpr std::array<std::array<x86_reg, 4>, registers::first_temporary> general_registers{{
    {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
    {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
    {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL},
    {X86_REG_R12, X86_REG_R12D, X86_REG_R12W, X86_REG_R12B},
    {X86_REG_R13, X86_REG_R13D, X86_REG_R13W, X86_REG_R13B},
    {X86_REG_R14, X86_REG_R14D, X86_REG_R14W, X86_REG_R14B},
    {X86_REG_R15, X86_REG_R15D, X86_REG_R15W, X86_REG_R15B},
    {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL},
    {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
    {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
    {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL},
    {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL},
    {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B},
    {X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B},
    {X86_REG_R10, X86_REG_R10D, X86_REG_R10W, X86_REG_R10B},
    {X86_REG_R11, X86_REG_R11D, X86_REG_R11W, X86_REG_R11B},
}};

Operand register_operand(unsigned name) {
  for (std::size_t which = 0; which < general_registers.size(); ++which)
    for (std::size_t part = 0; part < 4; ++part)
      if (general_registers[which][part] == name) return Operand::of_register(which, 8 >> part);
  std::uint8_t size = 16;
  for (const unsigned first : {X86_REG_XMM0, X86_REG_YMM0, X86_REG_ZMM0}) {
    if (name - first < 16)
      return Operand::of_register(registers::first_vector + (name - first) * registers::lanes, size);
    size *= 2;
  }
  return {};
}

/// The whole register that changes when `name` is written.
Operand written_register(unsigned name) {
  switch (name) {
    case X86_REG_AH: return register_operand(X86_REG_RAX);
    case X86_REG_BH: return register_operand(X86_REG_RBX);
    case X86_REG_CH: return register_operand(X86_REG_RCX);
    case X86_REG_DH: return register_operand(X86_REG_RDX);
    default: return register_operand(name);
  }
}

Operand memory_operand(const cs_x86_op& given, const ElfImage& image, std::uint64_t next) {
  Operand operand{Operand::Kind::in_memory, given.size, register_operand(given.mem.base).base,
                  register_operand(given.mem.index).base, static_cast<std::uint8_t>(given.mem.scale)};
  operand.number = given.mem.disp;
  if (given.mem.base == X86_REG_RIP) operand.number = static_cast<std::int64_t>(next + given.mem.disp);
  operand.in_module = given.mem.base == X86_REG_RIP || image.is_fixed_address(operand.number);
  // Thread-local storage is left at small plain addresses, which no other object has.
  const bool gathers = operand.index != registers::none && operand.index >= registers::first_vector;
  return gathers ? Operand{} : operand;
}

Condition condition_named(std::string_view suffix) {
  using enum Condition;
  constexpr std::array<std::pair<std::string_view, Condition>, 12> names{{
      {"e", equal},
      {"ne", unequal},
      {"l", less},
      {"s", less},
      {"le", less_or_equal},
      {"g", greater},
      {"ge", greater_or_equal},
      {"ns", greater_or_equal},
      {"b", below},
      {"be", below_or_equal},
      {"a", above},
      {"ae", above_or_equal},
  }};
  for (const auto& [name, condition] : names)
    if (name == suffix) return condition;
  return unknown;
}

bool translate_control(Translation& translation) {
  Instruction& result = translation.result;
  const std::string_view name = translation.name;
  if (translation.is({"ud2", "hlt", "int3", "ret"})) {
    result.flow = name == "ret" ? Flow::leave : Flow::trap;
    return true;
  }
  if (translation.operands.empty()) return false;
  if (name == "call" || name.starts_with('j')) {
    result.flow = name == "call" ? Flow::call : name == "jmp" ? Flow::jump : Flow::branch;
    result.condition = condition_named(name.substr(1));
    result.target = translation.operands[0];
    if (result.target.kind == Operand::Kind::number) result.target.in_module = true;
  } else if (name.starts_with("cmov")) {
    result.condition = condition_named(name.substr(4));
    translation.emit(Operation::select, translation.operands[0], translation.operands[0],
                     translation.operands.back());
  } else if (name.starts_with("set")) {
    result.condition = condition_named(name.substr(3));
    translation.emit(Operation::select, translation.operands[0], Operand::of_number(0),
                     Operand::of_number(1));
  } else {
    return false;
  }
  return true;
}

class CapstoneDecoder : public Decoder {
 public:
  bool works() const { return disassembler_.works(); }

  Instruction decode(const ElfImage& image, std::uint64_t address) override {
    decoded_ = disassembler_.decode(image, address);
    if (!decoded_) return {.flow = Flow::trap};
    address += decoded_->size;

    Translation translation{{decoded_->mnemonic}};
    translation.result.size = decoded_->size;
    for (const std::string_view prefix : {"bnd ", "notrack ", "repz "})
      if (translation.name.starts_with(prefix)) translation.name.remove_prefix(prefix.size());
    const cs_x86& detail = decoded_->detail->x86;
    bool is_plain = true;
    for (std::size_t index = 0; index < detail.op_count; ++index) {
      const cs_x86_op& given = detail.operands[index];
      Operand operand = given.type == X86_OP_REG   ? register_operand(given.reg)
                        : given.type == X86_OP_MEM ? memory_operand(given, image, address)
                                                   : Operand::of_number(given.imm);
      if (given.type == X86_OP_IMM) {
        operand.size = given.size;
        operand.in_module =
            translation.is({"mov", "movabs", "push", "cmp", "add"}) && image.is_fixed_address(given.imm);
      }
      is_plain = is_plain && operand.kind != Operand::Kind::unknown && operand.size <= 8 * registers::lanes;
      translation.operands.push_back(operand);
    }
    const bool has_vector = std::ranges::any_of(translation.operands, is_vector);
    if (!is_plain || !(has_vector ? translate_vector(translation)
                                  : translate_control(translation) || translate_integer(translation)))
      forget_outputs(translation);
    return std::move(translation.result);
  }

 private:
  void forget_outputs(Translation& translation) const {
    cs_regs read, written;
    std::uint8_t read_count = 0, written_count = 0;
    cs_regs_access(disassembler_.handle(), decoded_, read, &read_count, written, &written_count);
    for (std::size_t index = 0; index < written_count; ++index) {
      if (written[index] == X86_REG_EFLAGS) translation.emit(Operation::test, {});
      forget(translation, written_register(written[index]));
    }
    // Capstone 4 marks some destinations as only read. The x87's instructions read theirs, but for its
    // stores.
    const std::string_view name = translation.name;
    const bool only_reads = name.starts_with('f') && name.find("st") == std::string_view::npos;
    if (!translation.operands.empty() && !only_reads &&
        !translation.is({"cmp", "test", "bt", "ptest", "vptest"}))
      forget(translation, translation.operands[0]);
  }

  Disassembler disassembler_{CS_ARCH_X86, CS_MODE_64};
  const cs_insn* decoded_ = nullptr;
};

}  // namespace

std::unique_ptr<Decoder> make_decoder() {
  auto decoder = std::make_unique<CapstoneDecoder>();
  return decoder->works() ? std::move(decoder) : nullptr;
}

}  // namespace truelap::machine_code::x86
