// Brings the state at a read into a form that repeats when the program does.
#pragma once

#include <unordered_set>
#include <vector>

#include "capture/machine_code/state.h"
#include "capture/machine_code/symbols.h"

namespace truelap::machine_code {

/// The symbols made by walks that the registers and the global variables still lead to.
std::unordered_set<Symbol> reachable_symbols(const Symbols& symbols, const State& state);

void drop_unreachable(const Symbols& symbols, State& state);

/// Numbers the reads that the state still holds from `first_own_token` on, and returns their old tokens.
std::vector<Token> renumber_reads(State& state);

/// Forgets the counters and moving pointers that differ from `earlier`; with `every_word`, all words that do.
void forget_changes(State& state, const State& earlier, bool every_word);

/// Of the registers and the memory.
std::uint64_t hash_of(const State& state);

}  // namespace truelap::machine_code
