#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/model/trace.h"

namespace truelap::work {

/// What makes a call worth finding again. A call may be in several lists.
enum class CallList : std::uint8_t {
  launches,  ///< Attempts included.
  copies,    ///< Memsets included.
  waits,     ///< Queries included.
  records,
  joins,   ///< cudaStreamWaitEvent
  holds,   ///< Host functions, and whatever else holds a stream.
  memory,  ///< Allocations and frees.
  setup,
  failed_launches,
  not_run,  ///< Launches that were captured or had nothing to run.
  missing,  ///< Submitted work of which the trace has no operation.
  faults,   ///< Returned an error that a dead kernel left behind.
};

/// The calls of each thread, sorted into lists. Each lookup is O(log n).
class CallLists {
 public:
  CallLists() = default;
  CallLists(const Trace& trace, std::span<const OperationId> by_call);

  std::span<const CallId> all(CallList list, ThreadId thread) const {
    return lists_[thread][static_cast<std::size_t>(list)];
  }
  /// Those in [first, end).
  std::span<const CallId> between(CallList list, ThreadId thread, CallId first, CallId end) const;
  std::size_t count(CallList list, std::span<const ThreadId> threads, CallId first, CallId end) const;
  /// no_id if there is none.
  CallId first(CallList list, std::span<const ThreadId> threads, CallId first, CallId end) const;

 private:
  std::vector<std::array<std::vector<CallId>, static_cast<std::size_t>(CallList::faults) + 1>> lists_;
};

/// The first call that starts at or after `time`. O(1) if it comes shortly after `near`.
CallId first_call_from(const Trace& trace, Time time, CallId near = 0);

}  // namespace truelap::work
