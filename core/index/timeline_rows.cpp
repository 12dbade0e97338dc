#include "core/index/timeline_rows.h"

#include <fmt/format.h>

#include <map>

#include <utility>
#include "core/model/text.h"

namespace truelap::index {
namespace {

using RowList = std::vector<TimelineRow>;

/// Appends a group's heading and its members, unless there are none.
void add_group(RowList& rows, std::string title, const std::string& key, RowList members) {
  if (members.empty()) return;
  rows.push_back({.title = std::move(title), .key = key});
  for (TimelineRow& member : members) {
    ++member.depth;
    member.key = key + "/" + member.key;
    rows.push_back(std::move(member));
  }
}

void add_thread(RowList& rows, const Timeline& timeline, const ReadingLanes* readings,
                const ActivityLanes* activity, ThreadId id) {
  RowList members;
  const auto add = [&](RowKind kind, const char* title, const Stack& stack) {
    if (!stack.empty()) members.push_back({kind, title, title, 0, id, &stack});
  };
  if (readings != nullptr) {
    add(RowKind::host_readings, "Host clock", readings->stack(id, StopwatchKind::host));
    add(RowKind::event_readings, "CUDA events", readings->stack(id, StopwatchKind::event));
    add(RowKind::range_readings, "Timed ranges", readings->stack(id, StopwatchKind::range));
  }
  add(RowKind::ranges, "NVTX", readings != nullptr ? readings->untimed_ranges(id) : timeline.ranges[id]);
  if (activity != nullptr) add(RowKind::samples, "Sampled stack", activity->samples().stacks[id]);
  add(RowKind::calls, "API calls", timeline.calls[id]);
  add(RowKind::overheads, "Overhead", timeline.overheads[id]);
  if (readings != nullptr && !readings->library_stack(id).empty()) {
    add_group(members, "Library timers", "library",
              {{RowKind::library_readings, "Readings", "readings", 0, id, &readings->library_stack(id)}});
    members[members.size() - 2].starts_closed = true;
  }
  const Thread& thread = timeline.trace->threads[id];
  const bool is_main = thread.tid == timeline.trace->processes[thread.process].pid;
  const std::string name = thread.name.empty() ? "Thread" : thread.name;
  add_group(rows,
            is_main ? "Main thread"
            : thread.tid < 0 || name.find(std::to_string(thread.tid)) != std::string::npos
                ? name
                : fmt::format("{} {}", name, thread.tid),
            fmt::format("thread {}", id), std::move(members));
}

std::string stream_title(const Stream& stream) {
  const char* kind = stream.kind == StreamKind::legacy       ? " (default)"
                     : stream.kind == StreamKind::per_thread ? " (per thread)"
                                                             : "";
  return fmt::format("Stream {}{}", stream.number, kind);
}

void add_gauges(RowList& rows, const Timeline& timeline, DeviceId device) {
  const auto add = [&](const char* title, Gauge gauge) {
    for (const std::uint32_t id : timeline.conditions[device]) {
      gauge.highest = std::max(gauge.highest, timeline.trace->conditions[id].*gauge.field);
    }
    if (gauge.highest > 0) rows.push_back({RowKind::condition, title, title, 0, device, nullptr, gauge});
  };
  add("SM clock", {&Condition::sm_mhz, "MHz"});
  add("Power", {&Condition::milliwatts, "W", 1000});
  add("Other processes", {&Condition::other_processes, ""});
}

void add_device(RowList& rows, const Timeline& timeline, DeviceId id, std::vector<StreamId> streams) {
  const Trace& trace = *timeline.trace;
  std::stable_sort(streams.begin(), streams.end(), [&](StreamId first, StreamId second) {
    return trace.streams[first].number < trace.streams[second].number;
  });
  RowList members;
  members.reserve(streams.size());
  for (const StreamId stream : streams) {
    members.push_back({RowKind::stream, stream_title(trace.streams[stream]), fmt::format("stream {}", stream),
                       0, stream, &timeline.operations[stream]});
  }
  add_gauges(members, timeline, id);
  const Device& device = trace.devices[id];
  add_group(rows, fmt::format("GPU {}  {}", device.ordinal, device.name), fmt::format("device {}", id),
            std::move(members));
}

/// The ranks' rows stand together, so that they line up.
RowList activity_rows(const Trace& trace, const ActivityLanes& activity) {
  RowList members;
  const bool is_alone = activity.processes().size() == 1;
  for (const ProcessId id : activity.processes()) {
    const Process& process = trace.processes[id];
    const std::string who =
        process.rank ? fmt::format("Rank {}", *process.rank) : fmt::format("{}", process.pid);
    const std::string late = id == activity.late_process() ? " (late)" : "";
    if (!activity.steps(id).empty())
      members.push_back({RowKind::steps, is_alone ? "Steps" : fmt::format("{} steps{}", who, late),
                         fmt::format("steps {}", id), 0, id, &activity.steps(id)});
    if (!activity.gaps(id).empty())
      members.push_back({RowKind::gaps, is_alone ? "GPU idle" : fmt::format("{} idle{}", who, late),
                         fmt::format("gaps {}", id), 0, id, &activity.gaps(id)});
  }
  if (is_alone) return members;
  RowList rows;
  add_group(rows, "Ranks", "ranks", std::move(members));
  return rows;
}

std::string process_title(const Process& process) {
  std::string title =
      fmt::format("{} {}", process.name.empty() ? "Process" : file_name(process.name), process.pid);
  return process.rank ? fmt::format("Rank {}: {}", *process.rank, title) : title;
}

}  // namespace

std::vector<TimelineRow> rows_of(const Timeline& timeline, const ReadingLanes* readings,
                                 const ActivityLanes* activity) {
  const Trace& trace = *timeline.trace;
  std::vector<RowList> by_process(trace.processes.size());
  // The GPUs follow a process's first thread, so that both are on a small screen.
  std::vector<RowList> later_threads(trace.processes.size());
  for (ThreadId id = 0; id < trace.threads.size(); ++id) {
    const ProcessId process = trace.threads[id].process;
    add_thread((by_process[process].empty() ? by_process : later_threads)[process], timeline, readings,
               activity, id);
  }
  std::map<std::pair<ProcessId, DeviceId>, std::vector<StreamId>> streams;
  for (StreamId id = 0; id < trace.streams.size(); ++id) {
    const Stream& stream = trace.streams[id];
    if (!timeline.operations[id].empty()) streams[{stream.process, stream.device}].push_back(id);
  }
  for (auto& [owner, ids] : streams) add_device(by_process[owner.first], timeline, owner.second, ids);

  for (ProcessId id = 0; id < by_process.size(); ++id) {
    if (const Stack& moves = timeline.migrations[id]; !moves.empty())
      by_process[id].push_back({RowKind::migrations, "Unified memory", "migrations", 0, id, &moves});
    std::ranges::move(later_threads[id], std::back_inserter(by_process[id]));
  }

  const auto shown =
      std::count_if(by_process.begin(), by_process.end(), [](const RowList& list) { return !list.empty(); });
  RowList rows = activity == nullptr ? RowList{} : activity_rows(trace, *activity);
  for (ProcessId id = 0; id < by_process.size(); ++id) {
    if (shown == 1) std::ranges::move(std::exchange(by_process[id], {}), std::back_inserter(rows));
    add_group(rows, process_title(trace.processes[id]), fmt::format("process {}", id),
              std::move(by_process[id]));
  }
  return rows;
}

}  // namespace truelap::index
