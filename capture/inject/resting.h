#pragma once

// While nothing is to be recorded, the GPU is not traced. Before the first stretch, calls are not followed
// either.

namespace truelap::inject {

/// For a new run. `is_late` if the process may have made graphs already.
bool start_or_rest(bool is_late);

/// Puts tracing to rest or wakes it, as the run now needs. Only the recorder's thread may call it.
void review_rest();

/// Starts a capture range, with tracing awake.
void open_range();

/// The calling thread is about to allocate managed memory. Returns whether that started the tracing of
/// migrations.
bool expect_migrations();

}  // namespace truelap::inject
