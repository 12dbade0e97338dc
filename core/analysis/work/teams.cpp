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

std::shared_ptr<const DevicesBusy> TeamBuilder::busy_on(const std::vector<bool>& devices) {
  std::shared_ptr<const DevicesBusy>& known = busy_[devices];
  return known ? known : known = std::make_shared<const DevicesBusy>(index_.trace(), devices);
}

TeamId TeamBuilder::of(ThreadId thread, const std::vector<ThreadId>& helpers) {
  const auto [known, is_new] = by_members_.try_emplace({thread, helpers});
  if (!is_new) return known->second;
  const Trace& trace = index_.trace();
  Team team{helpers};
  if (std::find(helpers.begin(), helpers.end(), thread) == helpers.end()) team.threads.push_back(thread);
  team.submissions = index_.submitted_by(team.threads);

  std::vector<bool> devices = team.submissions->devices();
  std::size_t on_devices = 0;
  for (DeviceId device = 0; device < devices.size(); ++device) {
    if (index_.calls().devices_watched(thread)[device]) devices[device] = true;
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
  std::map<std::uint32_t, ByCall> sorted{{key, {}}};
  // The first request sorts out all the thread's work; a later one is for a share with none.
  const auto other = shares.lower_bound({thread, 0});
  if (other == shares.end() || other->first.first != thread) {
    for (std::uint32_t at = 0; at < whole.size(); ++at)
      sorted[key_of(whole[at])].push_back(whole.id(at), whole.call(at));
  }
  for (auto& [id, operations] : sorted) {
    const auto share = std::make_shared<const Submissions>(trace, std::move(operations));
    shares[{thread, id}] = add({{thread}, share, {}, busy_on(share->devices())});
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
