#include "core/analysis/work/teams.h"

#include <algorithm>

namespace truelap::work {

TeamId TeamBuilder::add(Team team) {
  teams_.push_back(std::move(team));
  return static_cast<TeamId>(teams_.size() - 1);
}

std::vector<Team> TeamBuilder::finish() && {
  return {std::move_iterator(teams_.begin()), std::move_iterator(teams_.end())};
}

std::shared_ptr<const Coverage> TeamBuilder::busy_on(const std::vector<bool>& devices) {
  std::shared_ptr<const Coverage>& known = busy_[devices];
  if (known) return known;
  const Trace& trace = index_.trace();
  auto busy = std::make_shared<Coverage>();
  for (OperationId id = 0; id < trace.operations.size(); ++id) {
    const Operation operation = trace.operations[id];
    if (devices[trace.streams[operation.stream].device]) busy->add(operation.interval());
  }
  return known = busy;
}

std::shared_ptr<const Submissions> TeamBuilder::submitted_by(const std::vector<ThreadId>& threads) const {
  if (threads.size() == 1) return index_.submitted_by(threads.front());
  const Trace& trace = index_.trace();
  std::vector<OperationId> operations;
  for (const ThreadId member : threads) {
    const Submissions& more = *index_.submitted_by(member);
    for (std::uint32_t at = 0; at < more.size(); ++at) operations.push_back(more.id(at));
  }
  std::stable_sort(operations.begin(), operations.end(),
                   [&trace](auto a, auto b) { return trace.operations[a].call < trace.operations[b].call; });
  return std::make_shared<const Submissions>(trace, std::move(operations));
}

TeamId TeamBuilder::of(ThreadId thread, const std::vector<ThreadId>& helpers) {
  const auto [known, is_new] = by_members_.try_emplace({thread, helpers});
  if (!is_new) return known->second;
  const Trace& trace = index_.trace();
  Team team{helpers};
  if (std::find(helpers.begin(), helpers.end(), thread) == helpers.end()) team.threads.push_back(thread);
  team.submissions = submitted_by(team.threads);

  std::vector<bool> devices(trace.devices.size());
  const auto use = [&](StreamId stream) {
    if (stream != no_id) devices[trace.streams[stream].device] = true;
  };
  for (std::uint32_t at = 0; at < team.submissions->size(); ++at) use((*team.submissions)[at].stream);
  for (const CallList list : {CallList::waits, CallList::records}) {
    for (const CallId id : index_.calls().all(list, thread)) use(trace.calls[id].stream);
  }
  std::size_t on_devices = 0;
  for (DeviceId device = 0; device < devices.size(); ++device) {
    if (devices[device]) on_devices += index_.operations_on(device);
  }
  if (on_devices != team.submissions->size()) team.devices_busy = busy_on(devices);

  std::vector<Interval> blocked;
  for (const ThreadId member : team.threads) {
    for (const std::uint32_t row : index_.overheads_of(member)) {
      if (trace.overheads[row].kind == OverheadKind::queue_full)
        blocked.push_back(trace.overheads[row].interval());
    }
  }
  team.queue_full.assign(blocked);
  return known->second = add(std::move(team));
}

template <class KeyOf>
TeamId TeamBuilder::share_of(ThreadId thread, std::uint32_t key, Shares& shares, KeyOf key_of) {
  if (const auto known = shares.find({thread, key}); known != shares.end()) return known->second;
  const Trace& trace = index_.trace();
  const Submissions& whole = *index_.submitted_by(thread);
  std::map<std::uint32_t, std::vector<OperationId>> sorted{{key, {}}};
  // The first request sorts out all the thread's work; a later one is for a share with none.
  const auto other = shares.lower_bound({thread, 0});
  if (other == shares.end() || other->first.first != thread) {
    for (std::uint32_t at = 0; at < whole.size(); ++at) sorted[key_of(whole[at])].push_back(whole.id(at));
  }
  for (auto& [id, operations] : sorted) {
    std::vector<bool> devices(trace.devices.size());
    for (const OperationId one : operations)
      devices[trace.streams[trace.operations[one].stream].device] = true;
    shares[{thread, id}] = add(
        {{thread}, std::make_shared<const Submissions>(trace, std::move(operations)), {}, busy_on(devices)});
  }
  return shares.at({thread, key});
}

TeamId TeamBuilder::of_stream(ThreadId thread, StreamId stream) {
  return share_of(thread, stream, by_stream_, [](const Operation& operation) { return operation.stream; });
}

TeamId TeamBuilder::of_task(ThreadId thread, TaskId task) {
  return share_of(thread, task, by_task_, [&](const Operation& operation) {
    return index_.task_at(thread, index_.trace().calls[operation.call].start);
  });
}

}  // namespace truelap::work
