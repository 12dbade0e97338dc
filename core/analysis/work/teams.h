#pragma once

#include <deque>
#include <map>

#include "core/analysis/work/coverage.h"
#include "core/analysis/work/devices_busy.h"
#include "core/analysis/work/run_index.h"

namespace truelap::work {

using TeamId = std::uint32_t;

/// A thread with its helpers, and the work that counts as theirs.
struct Team {
  std::vector<ThreadId> threads;
  std::shared_ptr<const Submissions> submissions;
  Coverage queue_full;
  /// All work on the devices that it used; null if all of that is its own.
  std::shared_ptr<const DevicesBusy> devices_busy;
};

/// Makes each team once.
class TeamBuilder {
 public:
  explicit TeamBuilder(const RunIndex& index) : index_(index) {}

  TeamId of(ThreadId thread, const std::vector<ThreadId>& helpers = {});
  /// A thread alone, with only the work that it sent to one stream.
  TeamId of_stream(ThreadId thread, StreamId stream);

  /// The same for the work of one of its tasks.
  TeamId of_task(ThreadId thread, TaskId task);
  /// Stays valid as more are made.
  const Team& operator[](TeamId id) const { return teams_[id]; }
  std::vector<Team> finish() &&;

 private:
  using Shares = std::map<std::pair<ThreadId, std::uint32_t>, TeamId>;

  TeamId add(Team team);
  template <class KeyOf>
  TeamId share_of(ThreadId thread, std::uint32_t key, Shares& shares, KeyOf key_of);
  std::shared_ptr<const DevicesBusy> busy_on(const std::vector<bool>& devices);

  const RunIndex& index_;
  std::deque<Team> teams_;
  std::map<std::pair<ThreadId, std::vector<ThreadId>>, TeamId> by_members_;
  Shares by_stream_;
  Shares by_task_;
  std::map<std::vector<bool>, std::shared_ptr<const DevicesBusy>> busy_;
};

}  // namespace truelap::work
