#include "core/analysis/work/run_index.h"

#include "core/model/parallel.h"

namespace truelap::work {

RunIndex::RunIndex(std::shared_ptr<const Trace> trace)
    : trace_(std::move(trace)),
      overheads_(trace_->threads.size()),
      operations_on_device_(trace_->devices.size()) {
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
}

}  // namespace truelap::work
