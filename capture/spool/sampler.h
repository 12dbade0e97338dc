// A thread that notes where the submitting threads are. For Python it sends no signal and never takes the
// GIL.
#pragma once

#include "capture/spool/process.h"

namespace truelap::spool {

/// Does nothing if sampling was turned off, or in a process without Python unless native samples were asked
/// for.
TRUELAP_EXPORT void start_sampling();
/// To be called by each thread to be sampled, whenever it submits work.
TRUELAP_EXPORT void sample_this_thread(std::int32_t tid);

}  // namespace truelap::spool
