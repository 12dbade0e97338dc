#include "core/analysis/work/run_index.h"

#include <algorithm>
#include <queue>
#include "core/analysis/work/earlier_work.h"
#include "core/model/parallel.h"

namespace truelap::work {
namespace {

std::vector<std::shared_ptr<const Submissions>> submissions_by_thread(
    const Trace& trace, const std::shared_ptr<const ByCall>& by_call) {
  if (trace.threads.size() == 1) return {std::make_shared<const Submissions>(trace, by_call)};
  std::vector<ByCall> by_thread(trace.threads.size());
  IdList::Reader operations(by_call->operations), calls(by_call->calls);
  Calls::Reader<&Call::thread> callers(trace.calls);
  for (std::uint32_t at = 0; at < by_call->size(); ++at)
    by_thread[callers[calls[at]].thread].push_back(operations[at], calls[at]);
  std::vector<std::shared_ptr<const Submissions>> all;
  all.reserve(by_thread.size());
  for (ByCall& own : by_thread) all.push_back(std::make_shared<const Submissions>(trace, std::move(own)));
  return all;
}

std::vector<std::size_t> operations_by_device(const Trace& trace) {
  if (trace.devices.size() == 1) return {trace.operations.size()};
  std::vector<std::size_t> counts(trace.devices.size());
  trace.operations.scan<&Operation::stream>(
      [&](OperationId, const Operation& one) { ++counts[trace.streams[one.stream].device]; });
  return counts;
}

/// The gaps of one kind, by process.
std::vector<Coverage> gaps_by_process(const Trace& trace, GapKind kind) {
  std::vector<std::vector<Interval>> intervals(trace.processes.size());
  for (const Gap& gap : trace.gaps) {
    for (ProcessId process = 0; gap.kind == kind && process < intervals.size(); ++process) {
      if (gap.process == no_id || gap.process == process)
        intervals[process].push_back({gap.interval.start, gap.interval.end + 1ns});
    }
  }
  std::vector<Coverage> result;
  result.reserve(intervals.size());
  for (std::vector<Interval>& some : intervals) result.push_back(coverage_of(std::move(some)));
  return result;
}

}  // namespace

RunIndex::RunIndex(std::shared_ptr<const Trace> trace)
    : trace_(std::move(trace)), overheads_(trace_->threads.size()), task_switches_(trace_->threads.size()) {
  const Trace& run = *trace_;
  const std::shared_ptr<const ByCall> by_call = operations_by_call(run);
  samples_.resize(run.threads.size());
  in_parallel(4, {}, [&](std::size_t task, const Progress&) {
    if (task == 0) order_ = StreamOrder(run, *by_call);
    if (task == 1) submitted_ = submissions_by_thread(run, by_call);
    if (task == 2) calls_ = CallLists(run, *by_call);
    if (task < 3) return;
    operations_on_device_ = operations_by_device(run);
    run.samples.scan<&Sample::thread>(
        [this](std::uint32_t row, const Sample& one) { samples_[one.thread].push_back(row); });
  });
  std::vector<ThreadId> submitting;
  for (ThreadId thread = 0; thread < submitted_.size(); ++thread) {
    if (submitted_[thread]->size() > 0) submitting.push_back(thread);
  }
  if (submitting.size() > 1 && run.processes.size() == 1)
    merged_[submitting] = std::make_shared<const Submissions>(run, by_call);
  lost_ = gaps_by_process(run, GapKind::lost);
  paused_ = gaps_by_process(run, GapKind::paused);
  for (ProcessId process = 0; process < paused_.size(); ++process) {
    std::vector<Interval> all = untraced_backlogs(run, *by_call, process, paused_[process]).parts();
    all.insert(all.end(), paused_[process].parts().begin(), paused_[process].parts().end());
    unseen_.push_back(coverage_of(std::move(all)));
  }
  for (std::uint32_t row = 0; row < run.overheads.size(); ++row)
    overheads_[run.overheads[row].thread].push_back(row);
  for (std::uint32_t row = 0; row < run.task_switches.size(); ++row)
    task_switches_[run.task_switches[row].thread].push_back(run.task_switches[row]);
}

std::shared_ptr<const Submissions> RunIndex::submitted_by(std::vector<ThreadId> threads) const {
  const ThreadId any = threads.front();
  std::erase_if(threads, [this](ThreadId thread) { return submitted_[thread]->size() == 0; });
  if (threads.size() < 2) return submitted_[threads.empty() ? any : threads.front()];
  std::ranges::sort(threads);
  const std::lock_guard lock(merged_mutex_);
  std::shared_ptr<const Submissions>& merged = merged_[threads];
  if (merged) return merged;

  using Next = std::tuple<CallId, ThreadId, std::uint32_t>;
  std::priority_queue<Next, std::vector<Next>, std::greater<>> queue;
  for (const ThreadId thread : threads) queue.emplace(submitted_[thread]->call(0), thread, 0);
  ByCall all;
  while (!queue.empty()) {
    auto [call, thread, position] = queue.top();
    queue.pop();
    const Submissions& own = *submitted_[thread];
    const CallId last = queue.empty() ? no_id : std::get<0>(queue.top());
    for (; position < own.size() && own.call(position) <= last; ++position)
      all.push_back(own.id(position), own.call(position));
    if (position < own.size()) queue.emplace(own.call(position), thread, position);
  }
  return merged = std::make_shared<const Submissions>(*trace_, std::move(all));
}

void RunIndex::prepare_totals() const {
  std::map<ProcessId, std::vector<ThreadId>> by_process;
  for (ThreadId thread = 0; thread < submitted_.size(); ++thread)
    by_process[trace_->threads[thread].process].push_back(thread);
  for (const auto& [process, threads] : by_process) submitted_by(threads)->devices();
}

TaskId RunIndex::task_at(ThreadId thread, Time time) const {
  const auto after = std::ranges::upper_bound(task_switches_[thread], time, {}, &TaskSwitch::time);
  return after == task_switches_[thread].begin() ? 0 : after[-1].task;
}

}  // namespace truelap::work
