#include "capture/machine_code/call_effects.h"

namespace truelap::machine_code {
namespace {

/// How far beyond a pointer its object is taken to reach. Timers and sets of options are smaller.
constexpr std::int64_t object_size = 192;
/// Enough for a pointer to a handle to a timer.
constexpr int most_indirections = 3;
/// A `timespec`, or a few arguments on the stack.
constexpr std::int64_t passed_bytes = 16;

template <class Visitor>
void visit_argument_registers(Visitor visitor) {
  for (Register index = 0; index < registers::argument_count; ++index)
    visitor(registers::first_argument + index);
  for (Register index = 0; index < registers::vector_argument_count; ++index)
    visitor(registers::first_vector + index * registers::lanes);
}

bool leads_to_read(const Memory& memory, const Value& value, int indirections) {
  if (!value.is_symbolic() || indirections == 0) return value.holds_read();
  bool found = false;
  memory.visit(Location::of(value), object_size, [&](const Cell& cell) {
    // Saved frame pointers would otherwise make every local variable lead to every other.
    const bool is_near = cell.value.is_word() && cell.value.symbol == value.symbol &&
                         cell.offset > value.offset + passed_bytes;
    found = found || (!is_near && leads_to_read(memory, cell.value, indirections - 1));
  });
  return found;
}

void note_passed(Program& program, const Memory& memory, const Value& value, int indirections) {
  program.uses.note_kept(value);
  if (!value.is_symbolic() || indirections == 0) return;
  memory.visit(Location::of(value), object_size, [&](const Cell& cell) {
    if (cell.value.is_word() || cell.offset < value.offset + passed_bytes)
      note_passed(program, memory, cell.value, indirections - 1);
  });
}

void expose(Machine& machine, Memory& memory, const Value& pointer) {
  const Location start = Location::of(pointer);
  std::vector<Cell> changed;
  memory.visit(start, object_size, [&](Cell cell) {
    if (cell.offset == start.offset && cell.value.is_number()) {
      cell.value = machine.fresh(Origin::result, mixed(start.base, start.offset));
    } else if (cell.value.is_word() && !cell.value.doubtful) {
      cell.value.doubtful = true;
    } else {
      return;
    }
    changed.push_back(cell);
  });
  for (const Cell& cell : changed) memory.store({start.base, cell.offset}, cell.size, cell.value);
}

/// Returns whether it was given a read, of which its result may then be a copy.
bool hand_over_arguments(Program& program, Machine& machine, State& state, Role role) {
  bool given_read = false;
  visit_argument_registers([&](Register which) {
    if (!state.is_unread(which) && role != Role::prints) return;
    const Value value = state.registers[which];
    given_read = given_read || value.holds_read();
    if (role == Role::prints && state.is_unread(which)) program.uses.note_printed(value);
    note_passed(program, state.memory, value, most_indirections);
    if (role == Role::unknown && value.is_symbolic()) expose(machine, state.memory, value);
  });
  return given_read;
}

}  // namespace

void pass_over_call(Program& program, Machine& machine, State& state, Role role) {
  const auto argument = [&](int index) { return state.registers[registers::first_argument + index]; };
  Value result, real_result;
  switch (role) {
    case Role::subtracts: real_result = machine.subtract(state, argument(0), argument(1)); break;
    case Role::rounds:
      if (const Value& given = state.registers[registers::first_vector]; !given.is_word())
        result = real_result = given;
      break;
    case Role::seeds:
      for (const int index : {0, 1})
        for (const Token term : argument(index).terms)
          if (term > 0 && (index == 0 || !argument(0).is_time())) state.sightings.add({.stop = term});
      break;
    case Role::allocates: result = machine.fresh(Origin::allocation); break;
    case Role::copies:
    case Role::fills:
      machine.copy_block(state, argument(0), role == Role::copies ? argument(1) : Value{}, argument(2));
      result = argument(0);
      break;
    case Role::changes_nothing: break;
    default:
      if (hand_over_arguments(program, machine, state, role) && role == Role::unknown) {
        result = real_result = Value::clash();
      } else {
        result = machine.fresh(Origin::result);
      }
  }
  state.forget_scratch();
  state.registers[registers::result] = result;
  state.registers[registers::first_vector] = real_result;
}

void deliver_reading(Machine& machine, State& state, records::ClockFunction function, const Value& reading) {
  using enum records::ClockFunction;
  const bool is_second = function == clock_gettime || function == getrusage;
  const Value pointer = machine.named(state, registers::first_argument + is_second);
  const int words = function == clock ? 0 : function == time ? 1 : function == getrusage ? 4 : 2;
  for (int word = 0; word < words && pointer.is_symbolic(); ++word)
    machine.store(state, pointer.plus(8 * word), 8, reading);
  state.forget_scratch();
  state.registers[registers::result] = words <= 1 ? reading : Value::number(function == timespec_get);
}

bool is_given_read(const State& state) {
  bool found = false;
  visit_argument_registers([&](Register which) {
    found = found || leads_to_read(state.memory, state.registers[which], most_indirections);
  });
  // A large structure is passed on the stack.
  if (const Value& stack = state.registers[registers::stack]; stack.is_symbolic())
    state.memory.visit(Location::of(stack), 2 * passed_bytes,
                       [&](const Cell& cell) { found = found || cell.value.holds_read(); });
  return found;
}

bool names_read(Program& program, const State& state, Function& function) {
  const Symbol module = Symbols::of_module(function.module);
  bool has_any = false;
  state.memory.visit({module, 0}, std::int64_t{1} << 46, [&](const Cell& cell) {
    has_any = has_any || leads_to_read(state.memory, cell.value, most_indirections - 1);
  });
  return has_any && std::ranges::any_of(program.code.globals_of(function), [&](std::uint64_t address) {
           return leads_to_read(state.memory, Value::word(module).plus(address), most_indirections);
         });
}

}  // namespace truelap::machine_code
