#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/blame/activity.h"
#include "core/analysis/blame/profile.h"
#include "core/index/sample_lanes.h"

namespace truelap::index {

/// The lanes of a run's steps, idle gaps and sampled stacks. It cannot be copied or moved, since its lanes
/// refer to its own columns.
class ActivityLanes {
 public:
  /// What an item stands for.
  struct Source {
    std::uint32_t owner = 0;  ///< The process, or the thread of a sample.
    std::uint32_t row = 0;    ///< The step in its process, the gap in `Activity::gaps`, or the sampled frame.
    SiteId site = no_id;
  };

  ActivityLanes(const Analysis& analysis, const blame::RunProfile& profile, const blame::Activity& activity);
  ActivityLanes(const ActivityLanes&) = delete;
  ActivityLanes& operator=(const ActivityLanes&) = delete;

  /// Those with GPU work, by rank.
  const std::vector<ProcessId>& processes() const { return processes_; }
  /// The one that the others wait for, or no_id.
  ProcessId late_process() const { return late_; }
  const Stack& steps(ProcessId process) const { return steps_[process]; }
  const Stack& gaps(ProcessId process) const { return gaps_[process]; }
  /// Those to begin with. The outline makes finer ones.
  const SampleLanes& samples() const { return *samples_; }
  const SampleOutline& sample_outline() const { return sample_outline_; }
  Source source(Mark mark, std::uint32_t id) const;
  /// The gap that holds this time, if it is one of the run's.
  std::optional<Item> gap_at(ProcessId process, Time time) const;

 private:
  void add(Interval interval, Source source);

  std::vector<ProcessId> processes_;
  ProcessId late_ = no_id;
  std::vector<Time> starts_;
  std::vector<Time> ends_;
  std::vector<Source> sources_;
  std::vector<Stack> steps_;
  std::vector<Stack> gaps_;
  SampleOutline sample_outline_;
  std::shared_ptr<const SampleLanes> samples_;
};

}  // namespace truelap::index
