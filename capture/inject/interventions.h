#pragma once

// What an experiment does to the GPU. A thread of its own makes the calls, so that the program's can give up
// on one that never returns, and so that none is made from inside CUPTI's callback.

#include "capture/inject/streams.h"

namespace truelap::inject::interventions {

/// A call that takes longer than `patience`, in nanoseconds, is given up, and so are all after it.
bool prepare(std::int64_t patience);

/// The program has work in this context.
void use(CUcontext context);
void forget_contexts();

/// Until all work is done.
void wait(spool::ThreadLog& log);
/// Reads three times as much memory as L2 holds: ahead of what follows in `stream`, or else at once.
void evict(spool::ThreadLog& log, const StreamArgument* stream);
/// Nothing that follows in the stream starts before `release`, or a timeout.
void hold(spool::ThreadLog& log, const StreamArgument& stream);
/// Returns whether a stream was held.
bool release();

/// Logs each kind once.
void note(spool::ThreadLog& log, records::Trouble trouble, std::string_view text = {});

}  // namespace truelap::inject::interventions
