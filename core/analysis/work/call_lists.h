#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/analysis/work/submissions.h"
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

using CallIds = IdList::Part;

/// The calls of each thread, sorted into lists. Each lookup is O(log n).
class CallLists {
 public:
  CallLists() = default;
  CallLists(const Trace& trace, const ByCall& by_call);

  CallIds all(CallList list, ThreadId thread) const {
    const IdList& calls = lists_[thread][static_cast<std::size_t>(list)];
    return {calls, 0, calls.size()};
  }
  /// Those in [first, end).
  CallIds between(CallList list, ThreadId thread, CallId first, CallId end) const;
  std::size_t count(CallList list, std::span<const ThreadId> threads, CallId first, CallId end) const;
  /// no_id if there is none.
  CallId first(CallList list, std::span<const ThreadId> threads, CallId first, CallId end) const;
  /// By device, whether the thread waited for it or recorded an event there.
  const std::vector<bool>& devices_watched(ThreadId thread) const { return watched_[thread]; }

 private:
  std::vector<std::vector<bool>> watched_;
  std::vector<std::array<IdList, static_cast<std::size_t>(CallList::faults) + 1>> lists_;
};

/// The first call that starts at or after `time`. O(1) if it comes shortly after `near`.
CallId first_call_from(const Trace& trace, Time time, CallId near = 0);

}  // namespace truelap::work
