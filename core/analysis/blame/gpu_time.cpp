#include "core/analysis/blame/gpu_time.h"

namespace truelap::blame {
namespace {

/// A process's work whose calls fell in a gap of the recording, such as the time before it began.
void add_work_without_calls(std::vector<OperationId>& operations, const Trace& trace, ProcessId process,
                            Interval interval) {
  if (trace.gaps.empty()) return;
  const auto next_from = [&](OperationId id) { return trace.operations.next_reaching(id, interval.start); };
  for (OperationId id = next_from(0), end = trace.operations.first_from(interval.end); id < end;
       id = next_from(id + 1)) {
    const Operation operation = trace.operations[id];
    if (operation.call == no_id && trace.streams[operation.stream].process == process)
      operations.push_back(id);
  }
}

/// The parts of `starved` that come of each call's small cost.
std::vector<Interval> delays_in(const work::RunIndex& index, const work::Team& team, Interval interval,
                                const work::Coverage& starved) {
  std::vector<Interval> delays;
  if (!index.recording_cost().is_known()) return delays;
  work::RecordingDelays of_recording(index.trace(), index.recording_cost());
  const work::Submissions& work = *team.submissions;
  work.find(
      {0, work.size()}, [&](Interval extent) { return extent.overlaps(interval); },
      [&](std::uint32_t at, const Operation& operation) {
        for (const Interval gap : starved.touching({operation.start - 1ns, operation.start})) {
          const Interval delay = of_recording.before(work, team.threads, at, {gap.start, operation.start});
          if (delay.overlaps(gap)) delays.push_back(delay.clipped(gap));
        }
      });
  return delays;
}

}  // namespace

GpuTime gpu_time_of(const work::RunIndex& index, const work::Team& team, Interval interval) {
  const Trace& trace = index.trace();
  const work::Submissions& work = *team.submissions;
  std::vector<OperationId> operations;
  work.find(
      {0, work.size()}, [&](Interval extent) { return extent.overlaps(interval); },
      [&](std::uint32_t at) { operations.push_back(work.id(at)); });
  if (const std::uint32_t next = work.next_to_start({0, work.size()}, interval.end); next != no_id)
    operations.push_back(work.id(next));
  add_work_without_calls(operations, trace, trace.threads[team.threads.front()].process, interval);
  std::ranges::sort(operations);

  const work::Coverage& pauses = index.unseen(trace.threads[team.threads.front()].process);
  GpuTime time;
  const auto add_starved = [&](Interval gap) {
    for (const Interval pause : pauses.touching(gap))
      time.starved.add({std::exchange(gap.start, pause.end), pause.start});
    time.starved.add(gap);
  };
  const Duration cap = index.calibration().launch_cap;
  Time idle_since = interval.start;
  for (const OperationId id : operations) {
    const Operation operation = trace.operations[id];
    const Interval gap{idle_since, operation.start};
    const Time due = operation.call == no_id ? earliest_time : trace.calls[operation.call].end + cap;
    if (operation.start > due && gap.length() < cap) {
      time.queued.add(gap);
    } else {
      add_starved(gap.clipped({earliest_time, due}));
    }
    time.busy.add(operation.interval());
    if (work.is_kernel(operation)) time.kernels.add(operation.interval());
    idle_since = std::max(idle_since, operation.end);
  }
  add_starved({idle_since, interval.end});

  std::vector<Interval> tracer = delays_in(index, team, interval, time.starved);
  for (const ThreadId thread : team.threads) {
    for (const std::uint32_t row : index.overheads_of(thread)) {
      const Overhead overhead = trace.overheads[row];
      if (overhead.kind == OverheadKind::tracer && overhead.interval().overlaps(interval))
        tracer.push_back(overhead.interval());
    }
  }
  time.tracer.assign(tracer);
  return time;
}

}  // namespace truelap::blame
