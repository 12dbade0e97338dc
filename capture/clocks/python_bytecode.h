// The instructions round a subtraction. All of this needs the GIL.
//
// From 3.11 the interpreter replaces a warm subtraction with one that bypasses the type's slot. Each
// instruction counts down to that, and a higher count only puts it off.
#pragma once

namespace truelap::clocks {

/// If the running instruction is a subtraction, it stays as it is for its next 2,000 executions.
void keep_subtraction_generic();

/// Gives each subtraction of the running functions one more generic execution. They may have warmed up before
/// the recording began, and 3.11 replaces those in warm code before their first.
void let_subtractions_run_once();

/// Whether the running instruction's result is next compared, as in "time() - start < limit".
bool difference_is_only_compared();

}  // namespace truelap::clocks
