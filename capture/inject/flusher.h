#pragma once

// The recorder's one thread, which moves finished operations from CUPTI to the spool ten times a second.

namespace truelap::inject {

/// Switches GPU tracing on and starts the thread. `is_late` unless CUDA is only just starting.
bool start_tracing(bool is_late);

/// Has the thread call `review_rest`, and waits a bounded time for that. False if there is no thread.
bool ask_for_review();

/// Saves all that CUPTI holds, after a short wait for work still running. The thread does it, and the caller
/// waits a bounded time, so this is safe in a signal handler that interrupted CUPTI.
void flush_for_exit();

/// Saves the work of exit handlers and destructors that run after `flush_for_exit`.
void flush_if_exiting();

/// Saves all that CUPTI holds and switches tracing off.
void stop_tracing();

}  // namespace truelap::inject
