#include "capture/machine_code/walk.h"

namespace truelap::machine_code {
namespace {

/// In instructions. The long `main` of a benchmark, unoptimised, takes a tenth of it.
constexpr std::int64_t walk_budget = 400'000;
/// Copying and joining a state takes as long as following this many instructions.
constexpr std::int64_t block_cost = 6;
/// More than any stack holds.
constexpr std::int64_t whole_stack = std::int64_t{1} << 40;

/// Stands for a return address. A jump with this in its place is a tail call.
constexpr std::int64_t return_marker = 0x5e7a'11ca'11ed'0000;
constexpr bool has_link = registers::link != registers::none;
constexpr std::int64_t return_address_size = has_link ? 0 : 8;

}  // namespace

Walk::Walk(Program& program, const std::unordered_set<Symbol>& taken, Goal goal, Trust trust)
    : program_(program),
      machine_(program, taken),
      goal_(goal),
      trust_(trust),
      deadline_(program.work + walk_budget) {
  if (goal.reader != outermost) way_ = program.contexts.path_to(goal.reader);
  if (trust != Trust::numbers) machine_.doubt_all();
}

bool Walk::is_on_the_way(Context context) const {
  const std::size_t depth = program_.contexts[context].depth;
  return depth < way_.size() && way_[depth] == context;
}

void Walk::Frame::go_to(Address address, State state) {
  if (!matters(address)) return;
  const auto key = key_of(address);
  const auto found = pending.lower_bound(key);
  if (found != pending.end() && found->first == key) {
    found->second.join(state);
  } else {
    pending.emplace_hint(found, key, std::move(state));
  }
}

void Walk::push_return_address(State& state) {
  const Value top = machine_.named(state, registers::stack).plus(-return_address_size);
  state.registers[registers::stack] = top;
  if constexpr (has_link) {
    state.registers.at(registers::link) = Value::number(return_marker);
  } else {
    state.memory.store(Location::of(top), 8, Value::number(return_marker));
  }
}

bool Walk::is_about_to_return(State& state) {
  const auto is_marker = [](const Value& value) {
    return value.is_number() && value.offset == return_marker;
  };
  if constexpr (has_link) return is_marker(state.registers.at(registers::link));
  const Cell* top = state.memory.find(Location::of(machine_.named(state, registers::stack)), 8);
  return top && is_marker(top->value);
}

void Walk::pop_return_address(State& state) {
  const Value top = machine_.named(state, registers::stack).plus(return_address_size);
  state.registers[registers::stack] = top;
  state.memory.erase(Location::of(top) + -whole_stack, whole_stack);
  state.flags = {};
  if constexpr (has_link) state.registers.at(registers::link) = {};
  state.unread &= decltype(state.unread)().set(registers::result).set(registers::first_vector);
}

Walk::Frame Walk::frame_at(Context context, Address address, bool return_matters) {
  Frame frame{context, return_matters};
  if (Function* function = program_.code.function_at(address))
    frame.graph = &program_.code.graph_of(*function);
  const std::size_t depth = program_.contexts[context].depth;
  if (frame.graph && !return_matters && is_on_the_way(context) && depth + 1 < way_.size())
    frame.only_call = program_.contexts[way_[depth + 1]].return_address.address;
  return frame;
}

void Walk::resume(Context reader, State state, bool root_may_return) {
  std::vector<std::pair<Frame, Address>> frames;
  bool return_matters = root_may_return;
  for (const Context inner : program_.contexts.path_to(reader)) {
    if (inner == outermost) continue;
    const Contexts::Node node = program_.contexts[inner];
    frames.emplace_back(
        frame_at(node.parent, {node.return_address.module, node.return_address.address - 1}, return_matters),
        node.return_address);
    return_matters = frames.back().first.matters(node.return_address);
  }
  returned = std::move(state);

  for (; returned && !frames.empty(); frames.pop_back()) {
    auto& [frame, address] = frames.back();
    // To get to another reader of this call by way of a later call, a path has to skip both of them once.
    if (arrived && reader != goal_.reader) break;
    machine_.move_to(frame.context, address);
    pop_return_address(*returned);
    returned = run(std::move(frame), address, std::move(*returned));
  }
  exhausted = is_out_of_time();
}

void Walk::begin(Context frame, const Function& function, State state) {
  machine_.move_to(frame, function.entry());
  for (Register index = 0; index < registers::argument_count; ++index)
    state.registers[registers::first_argument + index] = machine_.fresh(Origin::result, index);
  push_return_address(state);
  run(frame_at(frame, function.entry(), false), function.entry(), std::move(state));
  exhausted = is_out_of_time();
}

std::optional<State> Walk::run(Frame frame, Address start, State state) {
  struct Visit {
    State state;
    std::size_t progress = 0;
  };
  std::map<Address, Visit> visits;

  run_block(frame, start, std::move(state));
  while (!frame.pending.empty()) {
    auto next = frame.pending.extract(frame.pending.begin());
    const Address address = next.key().second;
    if (is_out_of_time()) {
      if (detours_ == 0) join_into(stopped, std::move(next.mapped()));
      continue;
    }
    program_.work += block_cost + static_cast<std::int64_t>(next.mapped().memory.page_count() / 8);
    const auto visit = visits.find(address);
    if (visit == visits.end() || visit->second.progress != machine_.progress()) {
      visits.insert_or_assign(address, Visit{next.mapped(), machine_.progress()});
    } else if (visit->second.state.join(next.mapped())) {
      next.mapped() = visit->second.state;
    } else {
      continue;
    }
    run_block(frame, address, std::move(next.mapped()));
  }
  return is_out_of_time() ? std::nullopt : std::move(frame.returned);
}

void Walk::run_block(Frame& frame, Address address, State state) {
  while (true) {
    const Instruction& instruction = program_.code.at(address);
    ++program_.work;
    const Address next{address.module, address.address + instruction.size};
    machine_.move_to(frame.context, next);
    const Flags flags = instruction.keeps_flags ? state.flags : Flags{};
    for (const Step& step : instruction.steps) machine_.carry_out(state, step, instruction.condition);
    switch (instruction.flow) {
      case Flow::next: break;
      case Flow::trap: return;
      case Flow::leave: return join_into(frame.returned, std::move(state));
      case Flow::jump: return jump(frame, address, instruction, std::move(state));
      case Flow::call: {
        const Function* function = program_.code.function_at(address);
        const bool returns =
            (!function || function->extent.holds(next.address)) && program_.code.at(next).flow != Flow::trap;
        if (!call(frame, next, instruction.target, returns, state) || !returns) return;
        break;
      }
      case Flow::branch: {
        const std::optional<bool> taken = machine_.decide(state, instruction.condition, true);
        if (instruction.keeps_flags) state.flags = flags;
        if (taken != false)
          frame.go_to({address.module, static_cast<std::uint64_t>(instruction.target.number)}, state);
        if (taken == true || !frame.matters(next)) return;
      }
    }
    address = next;
    const bool meets_path = !frame.pending.empty() && frame.pending.begin()->first <= frame.key_of(address);
    if (meets_path || is_out_of_time()) return frame.go_to(address, std::move(state));
  }
}

void Walk::jump(Frame& frame, Address from, const Instruction& instruction, State state) {
  const Operand& target = instruction.target;
  const Value destination = machine_.read(state, target);
  const std::optional<Address> address = program_.code.address_of(destination);
  const Function* function = program_.code.function_at(from);
  const bool is_direct = target.kind == Operand::Kind::number;
  const bool stays =
      address && function && address->module == from.module && function->extent.holds(address->address);
  if (stays && (is_direct || (!destination.doubtful && trust_ == Trust::numbers)))
    return frame.go_to(*address, std::move(state));

  if (function && !is_direct) {
    std::vector<Address> cases;
    if (target.in_module && target.index != registers::none)
      cases = program_.code.cases_in(target.number, 8, *function);
    for (Register which = 0; !has_link && cases.empty() && target.kind == Operand::Kind::in_register &&
                             which < registers::first_temporary;
         ++which)
      if (const auto table = program_.code.address_of(state.registers[which]);
          table && table->module == from.module)
        cases = program_.code.cases_in(table->address, 4, *function);
    if (instruction.picks_case && frame.graph) {
      for (const std::uint64_t start : frame.graph->cases()) cases.push_back({from.module, start});
    }
    program_.work += block_cost * std::ssize(cases);
    for (const Address& start : cases) frame.go_to(start, state);
    if (!cases.empty()) return;
  }
  if (is_about_to_return(state)) {
    if (transfer(frame.context, program_.code.callee(destination), frame.return_matters, state))
      join_into(frame.returned, std::move(state));
  } else if (address) {
    frame.go_to(*address, std::move(state));
  }
}

}  // namespace truelap::machine_code
