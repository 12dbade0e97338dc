// Calls whose code is not followed.
#pragma once

#include "capture/machine_code/machine.h"

namespace truelap::machine_code {

/// Does to `state` what a function of this role would. One of no known role is taken to change only the
/// objects that it is given.
void pass_over_call(Program& program, Machine& machine, State& state, Role role);

/// Puts `reading` wherever this function leaves its result.
void deliver_reading(Machine& machine, State& state, records::ClockFunction function, const Value& reading);

/// Whether the arguments hold a read, or point at an object that does.
bool is_given_read(const State& state);

/// Whether the function names a global variable that holds a read, or points at an object that does.
bool names_read(Program& program, const State& state, Function& function);

}  // namespace truelap::machine_code
