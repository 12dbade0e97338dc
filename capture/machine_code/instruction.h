// Instructions as steps that name no instruction set. Another set needs a `Decoder` and its registers.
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
#ifdef __aarch64__                       // Code is followed on the machine that ran it.
constexpr Register first_scratch = 28;
constexpr Register first_argument = first_scratch;
constexpr Register argument_count = 9;  ///< The last is the address of a large result.
constexpr Register first_temporary = 48;
constexpr Register lanes = 2;
constexpr Register scratch_vectors = 24;
constexpr Register link = first_temporary - 1;
#else
constexpr Register first_scratch = 7;
constexpr Register first_argument = 8;
constexpr Register argument_count = 6;
constexpr Register first_temporary = 16;  ///< For the steps of one instruction.
constexpr Register lanes = 4;
constexpr Register scratch_vectors = 16;
constexpr Register link = 255;  ///< Takes the return address; with none, the stack does.
#endif
constexpr Register result = first_scratch;
constexpr Register first_vector =
    first_temporary + 4;  ///< Also the first real argument, and the real result.
constexpr Register vector_argument_count = 8;
constexpr Register count = first_vector + scratch_vectors * lanes;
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
  bool keeps_flags = false;  ///< Its comparison is for its own branch alone.
  bool picks_case = false;   ///< It is the jump of a `switch`, whose table cannot be read.
};

class Decoder {
 public:
  virtual ~Decoder() = default;
  /// A trap of no size if there is no instruction.
  virtual Instruction decode(const ElfImage& image, std::uint64_t address) = 0;
};

}  // namespace truelap::machine_code
