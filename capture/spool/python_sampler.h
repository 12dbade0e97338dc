// A thread that notes where the submitting Python threads are. It sends no signal and never takes the GIL.
#pragma once

#include "capture/spool/process.h"

namespace truelap::spool::python {

/// Does nothing in a process without Python, or if sampling was turned off.
TRUELAP_EXPORT void start_sampling();
/// To be called by each thread to be sampled, whenever it submits work.
TRUELAP_EXPORT void sample_this_thread(std::int32_t tid);

}  // namespace truelap::spool::python
