#include "core/analysis/work/run_index.h"

#include <algorithm>
#include "core/model/parallel.h"

namespace truelap::work {

RunIndex::RunIndex(std::shared_ptr<const Trace> trace)
    : trace_(std::move(trace)),
      overheads_(trace_->threads.size()),
      operations_on_device_(trace_->devices.size()),
      task_switches_(trace_->threads.size()) {
  const Trace& run = *trace_;
  const std::vector<OperationId> by_call = operations_by_call(run);
  in_parallel(2, {}, [&](std::size_t task, const Progress&) {
    if (task == 0) {
      order_ = StreamOrder(run, by_call);
      return;
    }
    calls_ = CallLists(run, by_call);
    std::vector<std::vector<OperationId>> by_thread(run.threads.size());
    for (const OperationId id : by_call) by_thread[run.calls[run.operations[id].call].thread].push_back(id);
    for (std::vector<OperationId>& operations : by_thread)
      submitted_.push_back(std::make_shared<const Submissions>(run, std::move(operations)));
  });
  for (const StreamId stream : run.operations.column<&Operation::stream>())
    ++operations_on_device_[run.streams[stream].device];
  for (std::uint32_t row = 0; row < run.overheads.size(); ++row)
    overheads_[run.overheads[row].thread].push_back(row);
  for (std::uint32_t row = 0; row < run.task_switches.size(); ++row)
    task_switches_[run.task_switches[row].thread].push_back(run.task_switches[row]);
}

TaskId RunIndex::task_at(ThreadId thread, Time time) const {
  const auto after = std::ranges::upper_bound(task_switches_[thread], time, {}, &TaskSwitch::time);
  return after == task_switches_[thread].begin() ? 0 : after[-1].task;
}

}  // namespace truelap::work
