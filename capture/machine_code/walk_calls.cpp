// The half of `Walk` that decides which calls to follow.
#include "capture/machine_code/call_effects.h"
#include "capture/machine_code/walk.h"

namespace truelap::machine_code {
namespace {

/// In instructions. For a function that may touch a read: enough to grow a vector or print a table without
/// optimisation.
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

}  // namespace

bool Walk::call(const Frame& caller, Address return_address, const Operand& target, bool returns,
                State& state) {
  Callee callee = program_.code.callee(machine_.read(state, target));
  const Context inner = program_.contexts.inside(caller.context, return_address);
  if (!returns && callee.role == Role::unknown && !is_on_the_way(inner)) callee = {Role::exits};
  push_return_address(state);
  const Value top = state.registers[registers::stack];
  if (!transfer(inner, callee, caller.matters(return_address), state)) return false;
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
                                 : is_on_way ? deadline_ - program_.work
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
