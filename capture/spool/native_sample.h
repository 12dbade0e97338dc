// Samples of native threads, which need a signal: only a thread itself can unwind its stack.
#pragma once

#include <cstdint>

namespace truelap::spool {

/// Installs the handler, unless the program has its own for that signal.
bool prepare_native_samples();
/// The thread logs its stack, unless it is inside the recorder.
void ask_for_sample(std::int32_t tid);

}  // namespace truelap::spool
