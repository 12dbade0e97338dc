#include "capture/machine_code/symbols.h"

#include <algorithm>

namespace truelap::machine_code {
namespace {

/// Enough for `this->impl->timers[index].start`. Without a limit, a loop's running hash never repeats a
/// state.
constexpr int deepest_symbol = 6;

}  // namespace

Symbols::Symbols(std::size_t modules) : entries_(1) {
  for (std::size_t module = 0; module < modules; ++module)
    named({.origin = Origin::module, .detail = module});
}

Value Symbols::named(const Definition& definition) {
  const Entry first = entry(definition.first), second = entry(definition.second);
  const std::uint8_t depth = std::max(first.depth, second.depth) + 1;
  if (depth > deepest_symbol) return {};
  const auto [found, is_new] = known_.try_emplace(definition, entries_.size());
  if (is_new) {
    // Plain addresses are those of thread-local storage.
    const bool is_local =
        definition.is_made_by_walk() || (definition.origin == Origin::content && !definition.first);
    const bool stack = definition.origin == Origin::stack ||
                       (definition.origin == Origin::sum && (first.stack || second.stack));
    entries_.push_back({definition, depth, !is_local && first.global && second.global, stack});
  }
  return Value::word(found->second | (definition.origin == Origin::allocation ? allocated_bit : 0));
}

bool Symbols::is_object(Symbol symbol) const {
  const Origin origin = (*this)[symbol].origin;
  return origin == Origin::module || origin == Origin::stack || origin == Origin::allocation;
}

Value Symbols::sum(const Value& left, const Value& right) {
  const auto [low, high] = std::minmax(left.symbol, right.symbol);
  Value total = low == no_symbol ? Value::word(high)
                : low == high    ? product(Value::word(low), 2)
                                 : named({Origin::sum, low, high});
  total.doubtful = total.is_word() && (left.doubtful || right.doubtful);
  return total.plus(left.offset).plus(right.offset);
}

Value Symbols::product(const Value& word, std::uint64_t factor) {
  if (factor == 1) return word;
  const Definition inner = (*this)[word.symbol];
  Value total = !word.symbol || !factor ? Value::number(0)
                : inner.origin == Origin::product
                    ? named({Origin::product, inner.first, no_symbol, inner.detail * factor})
                    : named({Origin::product, word.symbol, no_symbol, factor});
  total.doubtful = total.is_word() && word.doubtful;
  return total.plus(word.offset * factor);
}

}  // namespace truelap::machine_code
