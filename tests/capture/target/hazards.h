// Places where a program may read a clock and the recorder has little room.
#pragma once

namespace truelap::target {

/// Each child reads a clock, while a thread of the parent keeps taking the loader's lock. Prints how many
/// hung.
void fork_beside_the_loader(int forks);
/// The process's first read, on a fibre above a guard page.
void read_on_a_small_stack(int bytes);

}  // namespace truelap::target
