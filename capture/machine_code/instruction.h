// Instructions as steps that name no instruction set. Another set needs a `Decoder` and nothing else.
#pragma once

#include <cstdint>
#include <vector>

namespace truelap::machine_code {

class ElfImage;

/// Each holds 8 bytes, so a vector register is several. A decoder numbers them by their role in a call.
using Register = std::uint8_t;

namespace registers {
constexpr Register stack = 0;
constexpr Register first_preserved = 1;  ///< Up to `first_scratch`, they survive a call.
constexpr Register first_scratch = 7;
constexpr Register result = first_scratch;
constexpr Register first_argument = 8;
constexpr Register argument_count = 6;
constexpr Register first_temporary = 16;  ///< For the steps of one instruction.
constexpr Register first_vector = 20;     ///< Also the first real argument, and the real result.
constexpr Register lanes = 4;
constexpr Register vector_argument_count = 8;
constexpr Register count = first_vector + 16 * lanes;
constexpr Register none = 255;
}  // namespace registers

struct Operand {
  enum class Kind : std::uint8_t { unknown, in_register, number, in_memory };

  Kind kind = Kind::unknown;
  std::uint8_t size = 8;
  Register base = registers::none;
  Register index = registers::none;
  std::uint8_t scale = 1;
  bool in_module = false;  ///< `number` is an address in the instruction's own file.
  std::int64_t number = 0;

  static Operand of_register(Register which, std::uint8_t size = 8) {
    return {Kind::in_register, size, which};
  }
  static Operand of_number(std::int64_t number) { return {.kind = Kind::number, .number = number}; }
  static Operand at(Register base, std::int64_t offset = 0) {
    return {.kind = Kind::in_memory, .base = base, .number = offset};
  }
};

enum class Operation : std::uint8_t {
  copy,
  zero_extend,
  address_of,
  add,
  subtract,
  multiply,
  divide,
  shift_left,
  shift_right,
  shift_right_signed,
  bit_and,
  bit_or,
  bit_xor,
  convert,  ///< Keeps a time and loses a number.
  either,   ///< One of the two, as in a minimum.
  select,   ///< `right` if the condition holds, else `left`.
  compare,
  test,        ///< Compares `left` with zero, and leaves the unsigned conditions unknown.
  copy_block,  ///< `right` bytes, between the addresses in `left` and `to`.
};

enum class Condition : std::uint8_t {
  unknown,
  equal,
  unequal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  below,
  below_or_equal,
  above,
  above_or_equal,
};

struct Step {
  Operation operation{};
  Operand to;
  Operand left;
  Operand right;
  bool real = false;  ///< On floating-point numbers.
};

enum class Flow : std::uint8_t { next, jump, branch, call, leave, trap };

struct Instruction {
  std::vector<Step> steps;
  Flow flow = Flow::next;
  Condition condition = Condition::unknown;
  Operand target;
  std::uint8_t size = 0;
};

class Decoder {
 public:
  virtual ~Decoder() = default;
  /// A trap of no size if there is no instruction.
  virtual Instruction decode(const ElfImage& image, std::uint64_t address) = 0;
  /// The bytes that a call puts on the stack.
  virtual std::int64_t return_address_size() const = 0;
};

}  // namespace truelap::machine_code
