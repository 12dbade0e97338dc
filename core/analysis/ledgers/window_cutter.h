#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "core/analysis/ledgers/host_activity.h"
#include "core/analysis/work/teams.h"

namespace truelap::ledgers {

/// The ledger of all time before one instant, were all of a team's work from some position one window's own.
struct Checkpoint {
  Time time{};
  Ledger before;
};

struct Checkpoints {
  std::uint64_t asked_for = 0;  ///< The operations of all windows that could have used them.
  std::once_flag made;
  std::vector<Checkpoint> points;
};

/// What is kept of a team for cutting its windows.
struct Books {
  const work::Team* team = nullptr;
  std::shared_ptr<const HostActivity> activity;
  /// The first and end calls of the windows that will be cut, if they overlap much. Checkpoints are put near
  /// them.
  std::vector<std::pair<CallId, CallId>> windows;
  /// A cache, by the position at which own work starts.
  mutable std::map<std::uint32_t, Checkpoints> checkpoints;
  mutable std::mutex checkpoints_mutex;
};

/// Any interval, with the work that counts as its own: what a team submitted by the calls in [first, end).
struct Window {
  const Books* books = nullptr;
  Interval interval;
  CallId first_call = 0;
  CallId end_call = 0;
  CallId stop_record = no_id;  ///< The event record that ends it, if one does.
  bool is_in_graph = false;    ///< Its ends are nodes of one graph launch.
  Duration waking{};           ///< Idle time this close to its end is `wait`, whatever the team was doing.
};

/// Cuts a window into ledger terms.
///
/// The term of an instant does not depend on which part of the window is asked for. So the middle of a long
/// window, where every operation of the team is own work, is the difference of two checkpoints, and a
/// ledger costs O(log n) plus the operations near the window's edges. Nested windows stay cheap that way.
/// Beside a backlog that runs on, such as a persistent kernel, the checkpoints are those of the work after
/// it.
class WindowCutter {
 public:
  explicit WindowCutter(const work::RunIndex& index)
      : index_(index), delays_(index.trace(), index.recording_cost()) {}

  /// The calls below are about this window.
  void choose(const Window& window);

  work::Positions own() const { return own_; }
  /// All but `busy`.
  const work::OwnWork& own_work() const { return own_work_; }
  /// All terms but `clock`.
  Ledger ledger();
  std::vector<Segment> segments(Interval part);
  /// Own work outside the window, as far as it touches `part`.
  const work::Coverage& missed(Interval part = {earliest_time, latest_time});

 private:
  /// An operation, or the stop, that the GPU will come to.
  struct Item {
    Interval interval;
    Term term = Term::kernels;
    CallId call = no_id;
    std::uint32_t position = no_id;  ///< Of own work.
  };

  void cut_whole();
  void cut(Interval part);
  void gather(Interval part);
  Item own_item(std::uint32_t position, const Operation& operation) const;
  void cut_idle(Interval gap, const Item& next);
  void go_to_activity(std::size_t at);
  void cut_by_activity(Interval part, Term otherwise);
  /// Gives `term` what foreign work leaves of `part`.
  void take_idle(Interval part, Term term) {
    if (part.empty()) return;
    if (delay_.overlaps(part) && (term == Term::host || term == Term::launch))
      return take_beside_delay(part, term);
    take_unless_foreign(part, term);
  }
  void take_unless_foreign(Interval part, Term term) {
    const bool is_clear = !others_ && (coverage_.empty() || part.end <= coverage_.parts().front().start);
    is_clear ? take(part, term) : take_beside_foreign(part, term);
  }
  void take_beside_delay(Interval part, Term term);
  void take_beside_foreign(Interval part, Term term);
  void take(Interval part, Term term) {
    sums_[term] += part.length();
    if (segments_ != nullptr) add_segment(part, term);
  }
  void add_segment(Interval part, Term term);
  std::uint32_t end_of_lasting_backlog() const;
  /// Null until they would have saved as much as they cost.
  const std::vector<Checkpoint>* checkpoints(std::uint32_t base) const;
  std::vector<Time> checkpoint_times(std::uint32_t base) const;
  std::vector<Checkpoint> make_checkpoints(std::uint32_t base) const;

  const work::RunIndex& index_;
  work::RecordingDelays delays_;
  OperationReader operations_{index_.trace().operations};
  Calls::Reader<&Call::start, &Call::end> calls_{index_.trace().calls};
  const Books* books_ = nullptr;
  const work::Submissions* submitted_ = nullptr;
  work::Positions own_;
  Interval window_;
  work::OwnWork own_work_;
  Item stop_;
  Duration waking_{};

  // The state of one cut.
  std::vector<Item> items_;
  std::vector<Interval> loose_;
  work::Coverage
      coverage_;  ///< The team's later work, which is all that is foreign unless there are `others_`.
  std::optional<work::DevicesBusy::Reader> others_;
  std::size_t next_activity_ = 0;
  Segment activity_;  ///< That one, unpacked.
  Interval delay_;    ///< The recording's part in the gap that is being cut.
  Ledger sums_;
  std::vector<Segment>* segments_ = nullptr;
};

}  // namespace truelap::ledgers
