// What is known of the 8 bytes in a register or in memory.
#pragma once

#include <array>
#include <cstdint>

namespace truelap::machine_code {

/// Names a number that is not known, such as where an object lies. See `Symbols`.
using Symbol = std::uint32_t;
constexpr Symbol no_symbol = 0;
/// Set in the name of a new block of the heap, which a path that did not allocate it knows nothing against.
constexpr Symbol allocated_bit = Symbol{1} << 31;

/// Names one of the reads that a state holds; a later read has a higher token. Negative where the read is
/// subtracted, and zero for none.
using Token = std::int16_t;
/// A token below this stands for what another strand left in the shared variable of that number.
constexpr Token first_own_token = 1024;

/// The `Context` of the instruction after a subtraction; zero for none.
using PlaceId = std::uint32_t;

struct Value {
  enum class Kind : std::uint8_t {
    unknown,
    word,   ///< `symbol` plus `offset`.
    time,   ///< The sum of `terms`, each at any scale, and of differences.
    clash,  ///< May hold a read, but which one depends on the path.
  };

  Kind kind = Kind::unknown;
  /// A word that code which was not followed may have changed. It still serves in addresses, but decides no
  /// branch.
  bool doubtful : 1 = false;
  /// A time that is what a rounding of its read leaves over.
  bool remainder : 1 = false;
  /// A time that sums several differences.
  bool total : 1 = false;
  /// A time whose latest difference was made before the last read.
  bool settled : 1 = false;
  std::array<Token, 3> terms{};   ///< Oldest first.
  std::array<Token, 2> paired{};  ///< The terms of the latest difference.
  Symbol symbol = no_symbol;      ///< In a time, the place of that difference.
  std::int64_t offset = 0;

  static Value word(Symbol symbol, std::int64_t offset = 0) {
    return {.kind = Kind::word, .symbol = symbol, .offset = offset};
  }
  static Value number(std::int64_t number) { return word(no_symbol, number); }
  static Value read(Token token) { return {.kind = Kind::time, .terms = {token}}; }
  static Value clash() { return {.kind = Kind::clash}; }

  bool is_word() const { return kind == Kind::word; }
  bool is_number() const { return is_word() && symbol == no_symbol; }
  bool is_symbolic() const { return is_word() && symbol != no_symbol; }
  bool is_time() const { return kind == Kind::time; }
  bool is_clash() const { return kind == Kind::clash; }
  bool holds_read() const { return terms[0] != 0; }
  PlaceId place() const { return is_time() ? symbol : 0; }
  /// Wraps around, as the machine does.
  Value plus(std::uint64_t bytes) const {
    Value sum = *this;
    if (is_word()) sum.offset = static_cast<std::int64_t>(offset + bytes);
    return sum;
  }

  bool operator==(const Value&) const = default;
};

Value negated(Value value);

/// The differences that a value holds, without its reads.
Value without_reads(Value value);

/// Whether their sum is the difference of two times since one origin, which then drops out.
bool share_origin(const Value& left, const Value& right);

struct Sum {
  Value value;  ///< The caller gives it the place of any new pair.
  std::array<std::array<Token, 2>, 3> pairs{};
  std::size_t pair_count = 0;
};

/// Of two values of which one is a time. A read pairs with the latest earlier read that is subtracted. The
/// opposite signs never pair: in a running total, they are a stop and the next start.
Sum sum_of_times(const Value& left, const Value& right);

/// What holds on both of two paths. A read that meets an unknown value stays, since the unknown one cannot
/// be paired; one that meets another read or a number is a clash.
Value joined(const Value& left, const Value& right);

}  // namespace truelap::machine_code
