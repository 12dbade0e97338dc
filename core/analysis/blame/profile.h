// Why the GPU waits, for the typical step or any stretch.
#pragma once

#include "core/analysis/blame/collectives.h"
#include "core/analysis/blame/usage.h"
#include "core/analysis/ledgers/ledger.h"
#include "core/analysis/steps/steps.h"

namespace truelap::blame {

/// Its figures are for one step.
struct Charge {
  Cause cause = Cause::host;   ///< The largest at its line.
  Citation line;               ///< For launching, allocating and collecting, the one with most of it.
  std::vector<Citation> also;  ///< Other lines with much of the allocating.
  Citation inner;              ///< The line further in that takes most of it, if there is one.
  std::string library;         ///< The library function that takes most of it, if one does: "torch.save".
  std::optional<spans::Location> library_line;  ///< And the same of the lines inside it.
  Duration idle{};
  std::optional<bool> is_running;  ///< Whether the thread mostly used the CPU, if it was sampled.
  double calls = 0;                ///< Of its cause's kind.
  bool is_hidden = false;          ///< Its waits come with copies, as when a value is fetched.
  bool may_await_gil = false;      ///< Python is blocked on a line that only calls CUDA.
  double bytes = 0;
  std::optional<Duration> predicted;  ///< The step without it.
};

/// Whether they are of one line, or both of launching, collecting or allocating.
bool is_same_charge(const Charge& one, const Charge& other);

/// The mean of some steps, or one stretch.
struct Breakdown {
  std::size_t count = 0;
  Duration length{};
  Duration busy{};    ///< Without pageable copies, which are charged.
  Duration queued{};  ///< The GPU's own gaps.
  Duration tracer{};
  Duration unrecorded{};        ///< Recording was off, and no work is known to have run.
  Duration unexplained{};       ///< Idle though work had been submitted.
  std::vector<Charge> charges;  ///< Largest first.
  Usages usages;
};

struct Profile {
  ProcessId process = 0;
  Interval interval;      ///< That it covers.
  std::size_t steps = 0;  ///< With none, `typical` is the whole interval.
  std::vector<steps::Step> each_step;
  std::size_t warm_up_steps = 0;
  Duration warm_up{};
  Duration paused{};        ///< Of `interval`.
  Duration earlier_work{};  ///< Of the rest: untraced work from a pause seems to have run.
  Breakdown typical;
  ledgers::Ledger ledger;  ///< Of the median step.
  /// If they add much to the run: what a slow step has beyond a typical one, and how often one comes (0:
  /// unevenly).
  std::optional<Breakdown> slow;
  std::size_t slow_period = 0;

  /// The run's work before and after the warm steps, if the GPU is idle there for longer than they all take.
  std::optional<Breakdown> outside;

  /// Set if the run is too long for all of it to be looked at.
  std::optional<Time> work_goes_on_until;

  /// What the slow steps add to each step, on average, of a time that one of them has.
  Duration spread_over_steps(Duration of_slow_step) const {
    return !slow ? 0ns
                 : of_slow_step * static_cast<std::int64_t>(slow->count) /
                       static_cast<std::int64_t>(steps - warm_up_steps);
  }
  /// The share of the typical step, or of the mean one, in which the GPU works, as far as it was recorded.
  double busy_share(bool with_slow_steps = false) const {
    const bool adds = with_slow_steps && slow;
    return 1.0 * ns(typical.busy + typical.queued + (adds ? spread_over_steps(slow->busy) : 0ns)) /
           ns(std::max(1ns,
                       typical.length - typical.unrecorded + (adds ? spread_over_steps(slow->length) : 0ns)));
  }
  /// So much so that there is nothing to gain on the host.
  bool is_busy(bool with_slow_steps = false) const { return busy_share(with_slow_steps) >= 0.95; }
};

struct RunProfile {
  std::vector<Profile> processes;  ///< Those with GPU work, by rank.
  std::vector<Collective> collectives;

  /// There must be a process.
  const Profile& least_busy() const {
    return *std::ranges::min_element(processes, {}, [](const Profile& one) { return one.busy_share(true); });
  }
};

/// Of the steps, or else of all from the first operation to the last; with `range`, of that. Without `range`,
/// its time is bounded for each process.
RunProfile profile_of(const spans::Spans& spans, std::optional<Interval> range = {});

}  // namespace truelap::blame
