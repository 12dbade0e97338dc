#include "capture/machine_code/value.h"

#include <algorithm>
#include <cstdlib>

namespace truelap::machine_code {
namespace {

bool has_all_terms_of(const Value& whole, const Value& part) {
  return std::ranges::all_of(part.terms,
                             [&](Token term) { return !term || std::ranges::count(whole.terms, term); });
}

}  // namespace

Value negated(Value value) {
  for (Token& term : value.terms) term = -term;
  for (Token& term : value.paired) term = -term;
  return value;
}

Value without_reads(Value value) {
  value.terms = {};
  return value.place() ? value : Value{};
}

bool share_origin(const Value& left, const Value& right) {
  const auto is_one_difference = [](const Value& value) {
    return value.paired[0] && !value.total && !value.holds_read();
  };
  return is_one_difference(left) && is_one_difference(right) && left.paired[0] == -right.paired[0] &&
         left.paired[1] != -right.paired[1];
}

Sum sum_of_times(const Value& left, const Value& right) {
  // A read meets its own negative where a remainder is computed, or is taken off again. The larger part's
  // sign stays.
  const bool is_remainder =
      left.holds_read() && left.terms == negated(right).terms && !left.remainder && !right.remainder;
  const bool right_leads = left.remainder || (is_remainder && right.terms[0] > 0);
  std::array<Token, 6> terms{};
  std::size_t count = 0;
  for (const Value* side : {right_leads ? &right : &left, right_leads ? &left : &right}) {
    for (const Token term : side->terms) {
      if (!term || std::ranges::count(terms, term) || std::ranges::count(terms, -term)) continue;
      std::size_t at = count++;
      for (; at > 0 && std::abs(terms[at - 1]) > std::abs(term); --at) terms[at] = terms[at - 1];
      terms[at] = term;
    }
  }
  const Value& latest = !left.place() || (right.place() && !right.settled) ? right : left;
  Sum sum{{.kind = Value::Kind::time,
           .total = latest.total,
           .settled = latest.settled,
           .paired = latest.paired,
           .symbol = latest.place()}};
  sum.value.remainder =
      is_remainder || (left.remainder && !right.is_time()) || (right.remainder && !left.is_time());
  std::size_t open = 0;
  for (std::size_t index = 0; index < count; ++index) {
    if (terms[index] > 0 && open > 0 && terms[open - 1] < 0) {
      sum.value.paired = sum.pairs[sum.pair_count++] = {terms[--open], terms[index]};
    } else if (terms[index] <= -first_own_token && open == 1 && terms[0] > 0 && terms[0] < first_own_token) {
      // Another strand's read may be the later one. The replay knows.
      sum.value.paired = sum.pairs[sum.pair_count++] = {terms[index], terms[--open]};
    } else {
      terms[open++] = terms[index];
    }
  }
  if (sum.pair_count > 0) sum.value.settled = false;
  const auto completes = [](const Value& difference, Token term) {
    return !difference.settled && std::ranges::count(difference.paired, term);
  };
  std::size_t kept = 0;
  for (std::size_t index = 0; index < open; ++index) {
    // The fraction of a second may be added after the seconds were subtracted.
    if (completes(left, terms[index]) || completes(right, terms[index])) continue;
    if (kept == sum.value.terms.size()) return {Value::clash()};
    sum.value.terms[kept++] = terms[index];
  }
  return sum;
}

Value joined(const Value& left, const Value& right) {
  if (left == right) return left;
  if (left.is_clash() || right.is_clash()) return Value::clash();
  if (left.is_word() && right.is_word() && left.symbol == right.symbol && left.offset == right.offset)
    return left.doubtful ? left : right;
  if (!left.is_time() && !right.is_time()) {
    Value block = left.symbol & allocated_bit ? left : right;
    const Value& other = left.symbol & allocated_bit ? right : left;
    block.doubtful = true;
    return block.symbol & allocated_bit && other.is_number() && other.offset == 0 ? block : Value{};
  }
  if (!left.is_time() || !right.is_time()) {
    const Value &time = left.is_time() ? left : right, &other = left.is_time() ? right : left;
    return time.holds_read() && other.is_number() ? Value::clash() : time;
  }
  // Code that carries between seconds and their fraction adds a part of the other read on some paths.
  const bool left_is_part = has_all_terms_of(right, left);
  if (!left_is_part && !has_all_terms_of(left, right)) return Value::clash();
  Value both = left.place() && (!left.settled || right.settled || !right.place()) ? left : right;
  if (left.place() && right.place()) both.total = left.total || right.total || left.paired != right.paired;
  both.terms = left_is_part ? left.terms : right.terms;
  return both;
}

}  // namespace truelap::machine_code
