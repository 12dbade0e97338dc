#pragma once

#include <memory>
#include <vector>

#include <map>
#include <mutex>
#include "core/analysis/work/call_lists.h"
#include "core/analysis/work/coverage.h"
#include "core/analysis/work/recording_cost.h"
#include "core/analysis/work/stream_order.h"
#include "core/analysis/work/submissions.h"

namespace truelap::work {

/// The first stage: who submitted what, and in which order it had to run. It knows nothing of timers.
class RunIndex {
 public:
  /// O(n), on up to four threads.
  explicit RunIndex(std::shared_ptr<const Trace> trace);

  const Trace& trace() const { return *trace_; }
  const CallLists& calls() const { return calls_; }
  const StreamOrder& order() const { return order_; }
  const Calibration& calibration() const { return order_.calibration(); }
  const RecordingCost& recording_cost() const { return recording_cost_; }
  const std::shared_ptr<const Submissions>& submitted_by(ThreadId thread) const { return submitted_[thread]; }
  /// O(n) the first time for each set of threads.
  std::shared_ptr<const Submissions> submitted_by(std::vector<ThreadId> threads) const;
  /// Of each process's work, which would otherwise be done when they are first asked for.
  void prepare_totals() const;
  /// Rows of `Trace::overheads`, in order.
  std::span<const std::uint32_t> overheads_of(ThreadId thread) const { return overheads_[thread]; }
  /// Rows of `Trace::samples`, in order.
  const IdList& samples_of(ThreadId thread) const { return samples_[thread]; }
  /// The process's gaps, each with its last instant.
  const Coverage& lost(ProcessId process) const { return lost_[process]; }
  const Coverage& paused(ProcessId process) const { return paused_[process]; }
  /// Its pauses, and the untraced work that seems to have run on after them. What the GPU did then is not
  /// known.
  const Coverage& unseen(ProcessId process) const { return unseen_[process]; }
  /// O(log n).
  TaskId task_at(ThreadId thread, Time time) const;
  std::size_t operations_on(DeviceId device) const { return operations_on_device_[device]; }

 private:
  std::shared_ptr<const Trace> trace_;
  RecordingCost recording_cost_{*trace_};
  std::vector<Coverage> lost_, paused_, unseen_;
  CallLists calls_;
  StreamOrder order_;
  std::vector<std::shared_ptr<const Submissions>> submitted_;
  std::vector<std::vector<std::uint32_t>> overheads_;
  std::vector<IdList> samples_;
  std::vector<std::size_t> operations_on_device_;
  std::vector<std::vector<TaskSwitch>> task_switches_;
  mutable std::map<std::vector<ThreadId>, std::shared_ptr<const Submissions>> merged_;  ///< A cache.
  mutable std::mutex merged_mutex_;
};

}  // namespace truelap::work
