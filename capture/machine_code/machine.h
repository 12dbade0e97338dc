// Carries out steps on a state, for one walk.
#pragma once

#include <optional>
#include <unordered_set>

#include "capture/machine_code/program.h"
#include "capture/machine_code/state.h"

namespace truelap::machine_code {

class Machine {
 public:
  /// `taken` are the symbols that the walk's first state holds, which no new object may get.
  Machine(Program& program, const std::unordered_set<Symbol>& taken) : program_(program), taken_(taken) {}

  /// Says which instruction comes now: by its frame, and the address that follows it.
  void move_to(Context frame, Address next) {
    frame_ = frame;
    next_ = next;
  }
  void carry_out(State& state, const Step& step, Condition condition);
  /// Nothing if it could go either way.
  std::optional<bool> decide(const State& state, Condition condition, bool is_branch);
  /// From now on, what is known of numbers decides nothing.
  void doubt_all() { doubts_all_ = true; }

  Value read(State& state, const Operand& operand, bool real = false);
  /// Gives the register a name if its value was lost.
  Value named(State& state, Register which);
  Value load(State& state, const Value& address, unsigned size, bool real = false);
  void store(State& state, const Value& address, unsigned size, Value value);
  void copy_block(State& state, const Value& to, const Value& from, const Value& size);
  Value subtract(State& state, const Value& left, const Value& right);
  Value fresh(Origin origin, std::uint64_t which = 0);

  /// Grows whenever an instruction loads a read that it has not loaded before.
  std::size_t progress() const { return loaded_.size(); }

 private:
  std::uint64_t point() const { return mixed(mixed(frame_, next_.module), next_.address); }
  Value address_of(State& state, const Operand& operand);
  void write(State& state, const Operand& operand, Value value);
  Value untouched(Location at);
  void forget_aliases(State& state, Symbol base, std::uint32_t writer);
  Value add(State& state, const Value& left, const Value& right);
  Value combine(State& state, const Step& step, const Value& left, const Value& right);
  Value combine_words(Operation operation, const Value& left, const Value& right, unsigned size);

  Program& program_;
  const std::unordered_set<Symbol>& taken_;
  Context frame_ = outermost;
  Address next_;
  bool doubts_all_ = false;
  /// The last step added or subtracted counts so small that its result's sign tells its carry.
  bool sign_tells_carry_ = false;
  std::unordered_set<std::uint64_t> loaded_;
};

}  // namespace truelap::machine_code
