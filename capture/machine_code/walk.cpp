#include "capture/machine_code/walk.h"

#include "capture/machine_code/call_effects.h"

namespace truelap::machine_code {
namespace {

/// In instructions, as are the allowances. The long `main` of a benchmark, unoptimised, takes a tenth of it.
constexpr std::int64_t walk_budget = 400'000;
/// For a function that may touch a read: enough to grow a vector or print a table without optimisation.
constexpr std::int64_t handler_allowance = 60'000;
/// For any other: enough for an accessor or a timer's constructor.
constexpr std::int64_t accessor_allowance = 600;
/// In bytes of code. Larger functions do other work, and are passed over untried.
constexpr std::uint64_t largest_handler = 16'384;
constexpr std::uint64_t largest_accessor = 256;
/// Nested calls off the way to the goal. Unoptimised containers need about ten.
constexpr int most_detours = 16;
/// Bounds this thread's own stack. A recorded stack is 48 deep, and each call may end in a tail call.
constexpr std::size_t deepest_calls = 112;
/// Copying and joining a state takes as long as following this many instructions.
constexpr std::int64_t block_cost = 6;
/// More than any stack holds.
constexpr std::int64_t whole_stack = std::int64_t{1} << 40;

/// Stands on the stack for a return address. A jump with this on top is a tail call.
constexpr std::int64_t return_marker = 0x5e7a'11ca'11ed'0000;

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
  const Value top = machine_.named(state, registers::stack).plus(-program_.code.return_address_size());
  state.registers[registers::stack] = top;
  state.memory.store(Location::of(top), 8, Value::number(return_marker));
}

void Walk::pop_return_address(State& state) {
  const Value top = machine_.named(state, registers::stack).plus(program_.code.return_address_size());
  state.registers[registers::stack] = top;
  state.memory.erase(Location::of(top) + -whole_stack, whole_stack);
  state.flags = {};
  state.unread &= std::uint64_t{1} << registers::result | std::uint64_t{1} << registers::first_vector;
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
    for (const Step& step : instruction.steps) machine_.carry_out(state, step, instruction.condition);
    switch (instruction.flow) {
      case Flow::next: break;
      case Flow::trap: return;
      case Flow::leave: return join_into(frame.returned, std::move(state));
      case Flow::jump: return jump(frame, address, instruction.target, std::move(state));
      case Flow::call: {
        if (!call(frame, next, instruction.target, state)) return;
        const Function* function = program_.code.function_at(address);
        if (function && !function->extent.holds(next.address)) return;
        break;
      }
      case Flow::branch: {
        const std::optional<bool> taken = machine_.decide(state, instruction.condition, true);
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

void Walk::jump(Frame& frame, Address from, const Operand& target, State state) {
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
    for (Register which = 0;
         cases.empty() && target.kind == Operand::Kind::in_register && which < registers::first_temporary;
         ++which)
      if (const auto table = program_.code.address_of(state.registers[which]);
          table && table->module == from.module)
        cases = program_.code.cases_in(table->address, 4, *function);
    program_.work += block_cost * std::ssize(cases);
    for (const Address& start : cases) frame.go_to(start, state);
    if (!cases.empty()) return;
  }
  const Cell* top = state.memory.find(Location::of(machine_.named(state, registers::stack)), 8);
  if (top && top->value.is_number() && top->value.offset == return_marker) {
    if (transfer(frame.context, program_.code.callee(destination), frame.return_matters, state))
      join_into(frame.returned, std::move(state));
  } else if (address) {
    frame.go_to(*address, std::move(state));
  }
}

bool Walk::call(const Frame& caller, Address return_address, const Operand& target, State& state) {
  const Callee callee = program_.code.callee(machine_.read(state, target));
  push_return_address(state);
  const Value top = state.registers[registers::stack];
  if (!transfer(program_.contexts.inside(caller.context, return_address), callee,
                caller.matters(return_address), state))
    return false;
  state.registers[registers::stack] = top;
  pop_return_address(state);
  return true;
}

bool Walk::reach_clock(Context inner, State& state) {
  if (inner == goal_.reader && inner != outermost) {
    join_into(arrived, std::move(state));
    return false;
  }
  if (trust_ != Trust::nothing) {
    if (way_.empty()) join_into(strayed, std::move(state));
    return false;
  }
  // The read was not recorded, so whatever it overwrites pairs with nothing.
  for (const Register which : {registers::first_argument, Register{registers::first_argument + 1}})
    if (const Value pointer = state.registers[which]; pointer.is_symbolic())
      for (const int offset : {0, 8}) machine_.store(state, pointer.plus(offset), 8, Value::clash());
  state.forget_scratch();
  state.registers[registers::result] = Value::clash();
  return true;
}

std::int64_t Walk::allowance_for(Context inner, Function& function, const State& state) {
  const bool recurs =
      std::ranges::any_of(entered_, [&](const auto& call) { return call.second == &function; });
  if (detours_ >= most_detours || (recurs && !program_.contexts[inner].led_to_read)) return 0;
  const std::uint64_t size = function.extent.size();
  const bool may_touch_read = program_.contexts[inner].led_to_read ||
                              (size <= largest_handler && function.known_to_exceed < handler_allowance &&
                               (is_given_read(state) || names_read(program_, state, function)));
  const std::int64_t allowance = may_touch_read             ? handler_allowance
                                 : size <= largest_accessor ? accessor_allowance
                                                            : 0;
  return allowance > function.known_to_exceed ? allowance : 0;
}

Function* Walk::recorded_callee(Context inner) {
  const Contexts::Node node = program_.contexts[inner];
  const auto recorded = program_.recorded_callees.find(node.return_address);
  Function* function = recorded == program_.recorded_callees.end() ? nullptr : recorded->second;
  if (is_on_the_way(inner) && node.depth + 1 < way_.size())
    function = program_.code.caller_of(program_.contexts[way_[node.depth + 1]].return_address);
  // That function's own tail calls go elsewhere.
  return std::ranges::count(entered_, std::pair(inner, function)) ? nullptr : function;
}

bool Walk::transfer(Context inner, Callee callee, bool return_matters, State& state) {
  const bool is_on_way = is_on_the_way(inner), is_unknown = callee.role == Role::unknown && !callee.code;
  if (callee.role == Role::reads_clock || (is_unknown && is_on_way && inner == goal_.reader))
    return reach_clock(inner, state);
  if (callee.role == Role::exits && way_.empty()) join_into(stopped, state);
  if (callee.role == Role::exits || callee.role == Role::fails) return false;

  Function* function = is_unknown    ? recorded_callee(inner)
                       : callee.code ? program_.code.function_at(*callee.code)
                                     : nullptr;
  const std::int64_t allowance = !function   ? 0
                                 : is_on_way ? walk_budget
                                             : allowance_for(inner, *function, state);
  if (allowance > 0 && entered_.size() < deepest_calls) {
    const std::int64_t outer_deadline = deadline_;
    deadline_ = std::min(deadline_, program_.work + allowance);
    detours_ += !is_on_way;
    entered_.emplace_back(inner, function);
    const Address start = callee.code.value_or(function->entry());
    std::optional<State> after = run(frame_at(inner, start, return_matters), start, state);
    entered_.pop_back();
    detours_ -= !is_on_way;
    const bool gave_up = is_out_of_time();
    deadline_ = outer_deadline;
    if (!gave_up) {
      if (after) state = std::move(*after);
      return after.has_value();
    }
    if (!is_out_of_time()) function->known_to_exceed = allowance;
  }
  machine_.move_to(program_.contexts[inner].parent, program_.contexts[inner].return_address);
  pass_over_call(program_, machine_, state, callee.role);
  return true;
}

}  // namespace truelap::machine_code
