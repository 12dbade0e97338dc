// Follows every path from one read that reaches the next recorded read with no other in between.
//
// Paths are joined where they meet. A loop is unrolled for as long as its
// rounds load new reads, and otherwise runs to a fixed point. A call is followed if it leads to the next
// read, if it may touch a read, or if it is short.
#pragma once

#include <map>
#include <optional>
#include <unordered_set>

#include "capture/machine_code/machine.h"

namespace truelap::machine_code {

/// What a walk takes for granted. Less is tried when no path is found.
enum class Trust : std::uint8_t { numbers, order, nothing };

struct Goal {
  Context reader = outermost;  ///< Or `outermost`, to go to the strand's end.
  records::ClockFunction function{};
};

class Walk {
 public:
  Walk(Program& program, const std::unordered_set<Symbol>& taken, Goal goal, Trust trust);

  /// Goes on after the call that `reader` names.
  void resume(Context reader, State state, bool root_may_return);
  /// Starts at the entry of the function of `frame`, which is on the way to the goal.
  void begin(Context frame, const Function& function, State state);

  std::optional<State> arrived;   ///< At the goal, before its read.
  std::optional<State> returned;  ///< From the outermost function.
  std::optional<State> stopped;   ///< At the program's exit, or where the budget ran out.
  std::optional<State> strayed;   ///< At some other read.
  bool exhausted = false;

 private:
  struct Frame {
    Context context = outermost;
    /// Whether the goal may be reached after it returns.
    bool return_matters = true;
    FlowGraph* graph = nullptr;
    /// If only the paths to one call matter, its return address.
    std::optional<std::uint64_t> only_call;
    std::map<std::pair<std::uint32_t, Address>, State> pending;
    std::optional<State> returned;

    std::pair<std::uint32_t, Address> key_of(Address address) const {
      return {graph ? graph->rank_of(address.address) : 0, address};
    }
    bool matters(Address address) const {
      return !only_call || graph->may_reach(address.address, *only_call);
    }
    void go_to(Address address, State state);
  };

  Frame frame_at(Context context, Address address, bool return_matters);
  /// The state when the frame returns, with the return address still on the stack.
  std::optional<State> run(Frame frame, Address start, State state);
  void run_block(Frame& frame, Address address, State state);
  void jump(Frame& frame, Address from, const Instruction& instruction, State state);
  /// Returns false if no path comes back.
  bool call(const Frame& caller, Address return_address, const Operand& target, bool returns, State& state);
  bool transfer(Context inner, Callee callee, bool return_matters, State& state);
  /// What the recorded stacks show a call through an unknown pointer to reach.
  Function* recorded_callee(Context inner);
  /// The instructions that the function may take, or 0 if it is not worth following.
  std::int64_t allowance_for(Context inner, Function& function, const State& state);
  bool reach_clock(Context inner, State& state);
  void push_return_address(State& state);
  void pop_return_address(State& state);
  bool is_about_to_return(State& state);
  bool is_on_the_way(Context context) const;
  bool is_out_of_time() const { return program_.work > deadline_; }

  Program& program_;
  Machine machine_;
  Goal goal_;
  Trust trust_;
  std::vector<Context> way_;
  std::int64_t deadline_ = 0;
  std::vector<std::pair<Context, Function*>> entered_;
  int detours_ = 0;
};

}  // namespace truelap::machine_code
