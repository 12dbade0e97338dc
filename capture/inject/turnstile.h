#pragma once

// Switching CUPTI off under a thread that is inside a call does harm. With 13.0, the process may crash at the
// next flush if a kind of record went, and the thread gives all its later calls one correlation if the call's
// callback went. Switching on is safe. So the calls that do work, which excludes waits, pass through here.

#include <cupti.h>

#include <cstdint>

namespace truelap::inject::turnstile {

/// For a new subscriber, whose callbacks are all off.
void reset(CUpti_SubscriberHandle subscriber);
/// Names a driver callback that is needed only while calls are logged.
void add_callback(CUpti_CallbackId id);

/// Only one thread at a time may call these four.
bool keep_callbacks_on();
/// They go off once one thread has the driver to itself.
void let_callbacks_lapse();
/// Holds threads as they enter a call, and waits for those inside to leave. If they do not within `patience`,
/// it opens again and returns false.
bool close(std::int64_t patience);
void open();

/// From a call's callbacks. `may_lapse` if its own has been added.
void enter(bool may_lapse);
void leave();

}  // namespace truelap::inject::turnstile
