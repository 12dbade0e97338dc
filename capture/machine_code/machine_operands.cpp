// The half of `Machine` that reads and writes registers and memory.
#include "capture/machine_code/machine.h"

namespace truelap::machine_code {
namespace {

/// Room for the longest array of marks that is followed.
constexpr std::int64_t largest_copied_block = 1 << 16;

/// As the machine sees its low `size` bytes, with a sign.
Value narrowed(Value value, unsigned size) {
  if (size >= 8 || size == 0) return value;
  if (!value.is_number()) return size < 4 ? without_reads(value) : value;
  const unsigned unused = 64 - 8 * size;
  value.offset = value.offset << unused >> unused;
  return value;
}

}  // namespace

Value Machine::fresh(Origin origin, std::uint64_t which) {
  // The same point gets the same name in each round of a loop, so that states repeat.
  for (std::uint64_t detail = mixed(mixed(point(), which), progress());; ++detail) {
    const Value value = program_.symbols.named({.origin = origin, .detail = detail});
    if (!taken_.contains(value.symbol)) return value;
  }
}

Value Machine::named(State& state, Register which) {
  Value& value = state.registers[which];
  if (which == registers::stack && !value.is_symbolic()) value = fresh(Origin::stack);
  if (value.kind == Value::Kind::unknown) value = fresh(Origin::guess, which);
  return value;
}

Value Machine::address_of(State& state, const Operand& operand) {
  Value address =
      Value::word(operand.in_module ? Symbols::of_module(next_.module) : no_symbol, operand.number);
  for (const auto& [which, scale] :
       {std::pair(operand.base, 1), std::pair<Register, int>(operand.index, operand.scale)}) {
    if (which == registers::none) continue;
    const Value part = named(state, which);
    state.unread.reset(which);
    address = add(state, address, part.is_word() ? program_.symbols.product(part, scale) : part);
  }
  return address;
}

Value Machine::untouched(Location at) {
  const auto shared = program_.symbols.is_global(at.base) ? program_.shared.find(at) : program_.shared.end();
  if (shared == program_.shared.end())
    return program_.symbols.named(
        {Origin::content, at.base, no_symbol, static_cast<std::uint64_t>(at.offset)});
  return Value::read(shared->second);
}

Value Machine::load(State& state, const Value& address, unsigned size, bool real) {
  if (!address.is_word()) return {};
  const Location at = Location::of(address);
  const Cell* cell = state.memory.find(at, size);
  if (!cell) {
    if (const auto in_module = program_.code.address_of(address))
      if (const auto constant = program_.code.constant_at(*in_module, size)) return *constant;
    return size < 4 ? Value{} : untouched(at);
  }
  Value value = cell->value;
  if (cell->offset != at.offset || (cell->size < size && !value.is_time())) {
    // Compilers clear several fields with one store.
    const bool is_inside = cell->offset <= at.offset && at.offset + size <= cell->offset + cell->size;
    return is_inside && value.is_number() && value.offset == 0 ? value : Value{};
  }
  if (value.holds_read()) loaded_.insert(mixed(point(), value.terms[0]));
  if (value.kind == Value::Kind::unknown && size >= 4 && !real) {
    value = fresh(Origin::guess, mixed(at.base, at.offset));
    state.memory.store(at, cell->size, value);
  }
  value.doubtful =
      value.is_word() && (value.doubtful || (address.doubtful && !program_.symbols.is_stack(at.base)));
  return value;
}

void Machine::forget_aliases(State& state, Symbol base, std::uint32_t writer) {
  const Origin origin = program_.symbols[base].origin;
  if (origin != Origin::guess && origin != Origin::sum) return;
  // With an index or a pointer that was lost, this may overwrite what the same instruction stored before.
  state.memory.rewrite([&](Symbol other, const Cell& cell) {
    return other != base && cell.value.holds_read() && cell.writer == writer ? Value::clash() : cell.value;
  });
}

void Machine::store(State& state, const Value& address, unsigned size, Value value) {
  const bool is_local = address.is_word() && program_.symbols.is_stack(address.symbol);
  if (!is_local) program_.uses.note_kept(value);
  if (!address.is_word()) return;
  // Any call that is not followed, and any other thread, may change it.
  if (!is_local && value.is_number()) value.doubtful = true;
  const auto writer = static_cast<std::uint32_t>(next_.address);
  if (value.holds_read()) forget_aliases(state, address.symbol, writer);
  state.memory.store(Location::of(address), size, value, writer);
}

void Machine::copy_block(State& state, const Value& to, const Value& from, const Value& size) {
  if (!to.is_word()) return;
  const bool is_known = size.is_number() && size.offset >= 0 && size.offset <= largest_copied_block;
  const std::int64_t bytes = is_known ? size.offset : 8;
  std::vector<Cell> cells;
  if (is_known && from.is_word())
    state.memory.visit(Location::of(from), bytes, [&](const Cell& cell) { cells.push_back(cell); });
  state.memory.erase(Location::of(to), bytes);
  program_.work += std::ssize(cells);
  for (const Cell& cell : cells)
    store(state, to.plus(cell.offset - Location::of(from).offset), cell.size, cell.value);
}

Value Machine::read(State& state, const Operand& operand, bool real) {
  switch (operand.kind) {
    case Operand::Kind::unknown: return {};
    case Operand::Kind::number: return narrowed(address_of(state, operand), operand.size);
    case Operand::Kind::in_memory:
      return narrowed(load(state, address_of(state, operand), operand.size, real), operand.size);
    case Operand::Kind::in_register: break;
  }
  state.unread.reset(operand.base);
  const bool may_be_address = !real && operand.size >= 4 && operand.base < registers::first_temporary;
  return narrowed(may_be_address ? named(state, operand.base) : state.registers[operand.base], operand.size);
}

void Machine::write(State& state, const Operand& operand, Value value) {
  value = narrowed(value, operand.size);
  if (operand.kind == Operand::Kind::in_memory) {
    store(state, address_of(state, operand), std::clamp<unsigned>(operand.size, 1, 8), value);
  } else if (operand.kind == Operand::Kind::in_register) {
    if (value.is_number() && operand.size < 8) value.offset &= (std::int64_t{1} << 8 * operand.size) - 1;
    state.registers[operand.base] = value;
    state.unread.set(operand.base);
  }
}

}  // namespace truelap::machine_code
