#pragma once

// Where and when the runs of `truelap verify` change the program. No other run does.

#include "capture/inject/driver_functions.h"
#include "capture/inject/streams.h"

namespace truelap::inject::experiment {

/// Reads the plan from the environment, if there is one.
void prepare();

inline bool is_on() {
  return spool::process.before_clock_read.load(std::memory_order_acquire) != nullptr;
}

spool::Visit before_call(spool::ThreadLog& log, const DriverFunction& function, const StreamArgument& stream);
void after_event_record();

}  // namespace truelap::inject::experiment
