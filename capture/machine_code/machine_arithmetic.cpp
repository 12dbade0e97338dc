// The half of `Machine` that computes.
#include <utility>

#include "capture/machine_code/machine.h"

namespace truelap::machine_code {
namespace {

/// Nanoseconds in a second. A factor below its negative is the reciprocal of a divisor, whose top bit is no
/// sign.
constexpr std::int64_t largest_scale = 1'000'000'000;

/// Two of these do not overflow 32 bits.
constexpr std::int64_t largest_count = 1 << 29;

bool is_count(const Value& value) {
  return value.is_number() && value.offset >= 0 && value.offset < largest_count;
}

std::uint64_t unsigned_bits(const Value& number, unsigned size) {
  const auto bits = static_cast<std::uint64_t>(number.offset);
  return size >= 8 ? bits : bits & ((std::uint64_t{1} << 8 * size) - 1);
}

/// Of a time and a plain number, in any operation but a sum.
Value rescaled(const Step& step, const Value& time, const Value& other, bool time_is_left) {
  const bool is_negative =
      other.is_number() && other.offset < 0 && (step.real || other.offset >= -largest_scale);
  switch (step.operation) {
    case Operation::multiply: return is_negative ? negated(time) : time;
    case Operation::divide: return !time_is_left ? without_reads(time) : is_negative ? negated(time) : time;
    case Operation::shift_left: return time_is_left ? time : Value{};
    case Operation::shift_right:
    case Operation::shift_right_signed: {
      const bool leaves_sign = other.is_number() && other.offset >= 8 * step.to.size - 1;
      return time_is_left && !leaves_sign ? time : Value{};
    }
    case Operation::bit_xor:
      // Unoptimised code flips the sign of a real number in an integer register.
      if (!step.real)
        return other == Value::number(std::int64_t{-1} << (step.to.size == 4 ? 31 : 63)) ? negated(time)
                                                                                         : time;
      return other.is_number() ? (other.offset ? negated(time) : time) : without_reads(time);
    default: return time;
  }
}

bool holds(Condition condition, std::int64_t left, std::int64_t right) {
  const auto low = static_cast<std::uint64_t>(left), high = static_cast<std::uint64_t>(right);
  switch (condition) {
    case Condition::equal: return left == right;
    case Condition::less: return left < right;
    case Condition::less_or_equal: return left <= right;
    case Condition::greater: return left > right;
    case Condition::greater_or_equal: return left >= right;
    case Condition::below: return low < high;
    case Condition::below_or_equal: return low <= high;
    case Condition::above: return low > high;
    case Condition::above_or_equal: return low >= high;
    default: return left != right;
  }
}

}  // namespace

Value Machine::add(State& state, const Value& left, const Value& right) {
  if (left.is_word() && right.is_word()) return program_.symbols.sum(left, right);
  const auto here = [&] { return program_.contexts.inside(frame_, next_); };
  if (left.is_clash() || right.is_clash()) {
    if (left.holds_read() || right.holds_read()) state.sightings.add({here()});
    program_.uses.note_kept(left);
    program_.uses.note_kept(right);
    return Value::clash();
  }
  if (!left.is_time() && !right.is_time()) return {};
  if (share_origin(left, right)) {
    program_.uses.note_rebased(left);
    program_.uses.note_rebased(right);
    return add(state, Value::read(left.paired[1]), Value::read(right.paired[1]));
  }
  Sum sum = sum_of_times(left, right);
  for (std::size_t index = 0; index < sum.pair_count; ++index) {
    sum.value.symbol = here();
    state.sightings.add({sum.value.symbol, static_cast<Token>(-sum.pairs[index][0]), sum.pairs[index][1]});
  }
  for (const Value* part : {&left, &right}) {
    const bool is_other_pair = part->paired != sum.value.paired && negated(*part).paired != sum.value.paired;
    if (!part->place() || !is_other_pair) continue;
    sum.value.total = true;
    program_.uses.note_kept(*part);
    program_.uses.note_kept(sum.value);
  }
  return sum.value;
}

Value Machine::subtract(State& state, const Value& left, const Value& right) {
  // What is left of a period or a timeout. A borrow from the seconds looks alike.
  const bool is_budget =
      left.is_number() && left.offset > 1 && left.offset != 1'000'000 && left.offset != largest_scale;
  if (is_budget && right.paired[0] < 0) program_.uses.note_rebased(right);
  if (!left.is_word() || !right.is_word()) return add(state, left, negated(right));
  if (left.symbol != right.symbol) return add(state, left, program_.symbols.product(right, -1));
  Value distance = Value::number(left.offset).plus(-static_cast<std::uint64_t>(right.offset));
  distance.doubtful = left.doubtful || right.doubtful;
  return distance;
}

Value Machine::combine_words(Operation operation, const Value& left, const Value& right, unsigned size) {
  if (operation == Operation::multiply && left.is_number() && !right.is_number())
    return combine_words(operation, right, left, size);
  if (!right.is_number()) return {};
  const unsigned places = right.offset & (size == 8 ? 63 : 31);
  Value result;
  if (operation == Operation::multiply) result = program_.symbols.product(left, right.offset);
  if (operation == Operation::shift_left) result = program_.symbols.product(left, std::uint64_t{1} << places);
  if (left.is_number()) {
    if (operation == Operation::shift_right)
      result = Value::number(0).plus(unsigned_bits(left, size) >> places);
    if (operation == Operation::shift_right_signed) result = Value::number(left.offset >> places);
    if (operation == Operation::divide && left.offset >= 0 && right.offset > 0)
      result = Value::number(left.offset / right.offset);
    if (operation == Operation::bit_and) result = Value::number(left.offset & right.offset);
    if (operation == Operation::bit_or) result = Value::number(left.offset | right.offset);
    if (operation == Operation::bit_xor) result = Value::number(left.offset ^ right.offset);
  }
  result.doubtful = result.is_word() && (left.doubtful || right.doubtful);
  return result;
}

Value Machine::combine(State& state, const Step& step, const Value& left, const Value& right) {
  const bool are_words = left.is_word() && right.is_word();
  if (are_words && step.real) return {};
  if (step.operation == Operation::add) return add(state, left, right);
  if (step.operation == Operation::subtract) return subtract(state, left, right);
  if (step.operation == Operation::either) return joined(left, right);
  if (are_words) return combine_words(step.operation, left, right, step.to.size);
  if (left.is_clash() || right.is_clash()) return Value::clash();
  if (left.is_time() && right.is_time()) {
    // Halves of one value are put together with `or`.
    if (step.operation == Operation::bit_or) return joined(left, right);
    // An inlined generator, such as the Mersenne twister, stirs its seed with a shift of itself.
    if (step.operation == Operation::bit_xor && left.terms[0] > 0 && left.terms == right.terms)
      state.sightings.add({.stop = left.terms[0]});
    program_.uses.note_kept(left);
    program_.uses.note_kept(right);
    return {};
  }
  return left.is_time()    ? rescaled(step, left, right, true)
         : right.is_time() ? rescaled(step, right, left, false)
                           : Value{};
}

std::optional<bool> Machine::decide(const State& state, Condition condition, bool is_branch) {
  const auto& [left, right, signed_only] = state.flags;
  if (left.place() && right.place() && !share_origin(left, negated(right))) {
    program_.uses.note_kept(left);
    program_.uses.note_kept(right);
  } else if (is_branch || right != Value::number(0)) {
    // A choice by the sign alone is part of a division.
    program_.uses.note_compared(left);
    program_.uses.note_compared(right);
  }
  if (doubts_all_ || condition == Condition::unknown || (signed_only && condition >= Condition::below))
    return std::nullopt;
  if (!left.is_word() || !right.is_word() || left.doubtful || right.doubtful) return std::nullopt;
  const bool asks_equality = condition == Condition::equal || condition == Condition::unequal;
  if (left.symbol == right.symbol) {
    // Offsets from one address compare as signed numbers.
    const std::int64_t bias = left.symbol ? std::int64_t{1} << 62 : 0;
    return holds(condition, left.plus(bias).offset, right.plus(bias).offset);
  }
  if (asks_equality && right == Value::number(0) && program_.symbols.is_object(left.symbol))
    return condition == Condition::unequal;
  return std::nullopt;
}

void Machine::carry_out(State& state, const Step& step, Condition condition) {
  if (step.operation == Operation::address_of) return write(state, step.to, address_of(state, step.left));
  const auto unread = state.unread;
  const bool real = step.real || step.operation == Operation::convert || step.operation == Operation::test;
  Value left = read(state, step.left, real);
  const Value right = read(state, step.right, real);
  const bool is_sum = step.operation == Operation::add || step.operation == Operation::subtract;
  const bool sign_tells_carry = std::exchange(sign_tells_carry_, is_sum && is_count(left) && is_count(right));
  switch (step.operation) {
    case Operation::copy: return write(state, step.to, left);
    case Operation::zero_extend:
      if (left.is_number()) left.offset = static_cast<std::int64_t>(unsigned_bits(left, step.left.size));
      return write(state, step.to, left);
    case Operation::convert: return write(state, step.to, left.is_word() ? Value{} : left);
    case Operation::compare:
      state.flags = step.real ? Flags{without_reads(left), without_reads(right)} : Flags{left, right};
      return;
    case Operation::test:
      state.flags = sign_tells_carry ? Flags{left.plus(largest_count), Value::number(largest_count)}
                                     : Flags{left, Value::number(0), true};
      state.unread = unread;
      return;
    case Operation::select: {
      const std::optional<bool> chosen = decide(state, condition, false);
      return write(state, step.to, !chosen ? joined(left, right) : *chosen ? right : left);
    }
    case Operation::copy_block: return copy_block(state, read(state, step.to), left, right);
    default: return write(state, step.to, combine(state, step, left, right));
  }
}

}  // namespace truelap::machine_code
