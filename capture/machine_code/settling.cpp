#include "capture/machine_code/settling.h"

#include <cstdlib>
#include <numeric>

namespace truelap::machine_code {
namespace {

void add_parts(const Symbols& symbols, Symbol symbol, std::unordered_set<Symbol>& parts) {
  if (symbols.is_global(symbol)) return;
  const Definition& definition = symbols[symbol];
  if (definition.is_made_by_walk()) parts.insert(symbol);
  add_parts(symbols, definition.first, parts);
  add_parts(symbols, definition.second, parts);
}

bool is_made_of(const Symbols& symbols, Symbol symbol, const std::unordered_set<Symbol>& parts) {
  if (symbols.is_global(symbol)) return true;
  const Definition& definition = symbols[symbol];
  if (definition.is_made_by_walk()) return parts.contains(symbol);
  return is_made_of(symbols, definition.first, parts) && is_made_of(symbols, definition.second, parts);
}

template <class Change>
void rewrite_values(State& state, Change change) {
  for (Value& value : state.registers) value = change(value);
  state.memory.rewrite([&](Symbol, const Cell& cell) { return change(cell.value); });
}

/// A longer chain of objects is a list or a tree, whose far end no walk follows.
constexpr int longest_chain = 6;

}  // namespace

std::unordered_set<Symbol> reachable_symbols(const Symbols& symbols, const State& state) {
  std::unordered_set<Symbol> reached;
  for (const Value& value : state.registers)
    if (value.is_word()) add_parts(symbols, value.symbol, reached);
  for (int link = 0; link < longest_chain; ++link) {
    const std::size_t before = reached.size();
    state.memory.visit([&](Symbol base, const Cell& cell) {
      if (cell.value.is_symbolic() && is_made_of(symbols, base, reached))
        add_parts(symbols, cell.value.symbol, reached);
    });
    if (reached.size() == before) break;
  }
  return reached;
}

void drop_unreachable(const Symbols& symbols, State& state) {
  const std::unordered_set<Symbol> reached = reachable_symbols(symbols, state);
  state.memory.erase_bases([&](Symbol base) { return !is_made_of(symbols, base, reached); });
  // Its name will be given to another object.
  rewrite_values(state, [&](const Value& value) {
    return value.is_word() && !is_made_of(symbols, value.symbol, reached) ? Value{} : value;
  });
}

std::vector<Token> renumber_reads(State& state) {
  std::vector<Token> renamed(first_own_token);
  std::iota(renamed.begin(), renamed.end(), 0);
  const auto keep = [&](Token term) {
    renamed.resize(std::max<std::size_t>(renamed.size(), std::abs(term) + 1));
    renamed[std::abs(term)] = static_cast<Token>(std::abs(term));
  };
  rewrite_values(state, [&](const Value& value) {
    if (value.is_time() && std::abs(value.terms[0]) < first_own_token) return without_reads(value);
    std::ranges::for_each(value.terms, keep);
    return value;
  });
  // While its start is held, a difference may be a time since an origin, from which another is yet
  // subtracted.
  const std::vector<Token> held = renamed;
  rewrite_values(state, [&](Value value) {
    const std::size_t start = std::abs(value.paired[0]);
    if (value.total || start >= held.size() || !held[start] || std::abs(value.paired[1]) < first_own_token)
      value.paired = {};
    keep(value.paired[1]);
    value.settled = value.place() != 0;
    return value;
  });
  std::vector<Token> kept;
  for (std::size_t token = first_own_token; token < renamed.size(); ++token) {
    if (!renamed[token]) continue;
    renamed[token] = static_cast<Token>(first_own_token + kept.size());
    kept.push_back(static_cast<Token>(token));
  }
  const auto rename = [&](Token& term) { term = term < 0 ? -renamed[-term] : renamed[term]; };
  rewrite_values(state, [&](Value value) {
    std::ranges::for_each(value.terms, rename);
    std::ranges::for_each(value.paired, rename);
    return value;
  });
  return kept;
}

void forget_changes(State& state, const State& earlier, bool every_word) {
  const auto settled = [&](const Value& now, const Value& before) {
    const bool is_same_symbol = before.is_word() && now.symbol == before.symbol;
    return now.is_word() && (is_same_symbol ? now.offset != before.offset : every_word) ? Value{} : now;
  };
  for (std::size_t which = registers::first_preserved; which < state.registers.size(); ++which)
    state.registers[which] = settled(state.registers[which], earlier.registers[which]);
  state.memory.rewrite([&](Symbol base, const Cell& cell) {
    const Cell* before = cell.value.is_word() ? earlier.memory.find({base, cell.offset}, 1) : nullptr;
    return before ? settled(cell.value, before->value) : cell.value;
  });
}

std::uint64_t hash_of(const State& state) {
  std::uint64_t hash = 0;
  const auto add = [&](const Value& value) {
    hash = mixed(mixed(hash, value.offset),
                 std::uint64_t{value.symbol} << 16 ^ static_cast<std::uint16_t>(value.terms[0]));
  };
  for (const Value& value : state.registers) add(value);
  state.memory.visit([&](Symbol, const Cell& cell) { add(cell.value.plus(cell.offset)); });
  return hash;
}

}  // namespace truelap::machine_code
