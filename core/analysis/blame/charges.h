// Idle GPU time, by the line that caused it.
#pragma once

#include "core/analysis/blame/gpu_time.h"
#include "core/analysis/blame/host_time.h"

namespace truelap::blame {

/// What one change to the program would remove: all that a line does but launch, or all launching, collecting
/// or allocating. One line that empties a pool makes many others allocate.
struct Culprit {
  Cause kind = Cause::host;  ///< `host` for any line.
  Place place;
  auto operator<=>(const Culprit&) const = default;
};
Culprit culprit_of(const Piece& piece);

struct Tally {
  Duration idle{};
  std::map<Cause, Duration> by_cause;
  std::map<FrameId, Duration> by_line;       ///< The innermost of the user's.
  std::map<FrameId, Duration> by_library;    ///< The function that that line called.
  std::map<FrameId, Duration> by_innermost;  ///< The library's line that ran.
  std::uint64_t fetches = 0;                 ///< Waits that follow a copy at their line.
  std::map<ApiKind, std::uint64_t> calls;
  std::uint64_t bytes = 0;  ///< Of its pageable copies.
  double cpu_ns = 0;        ///< Of `sampled_ns`.
  double sampled_ns = 0;
};

/// Sums over some windows.
struct Charges {
  Duration length{};
  Duration busy{};  ///< Without pageable copies, which are charged.
  Duration queued{};
  Duration tracer{};
  std::map<Culprit, Tally> tallies;
  /// If set, it hears of each charge in order of time: its cause, where the GPU was idle, and for how much of
  /// that.
  std::function<void(const Piece& cause, Interval where, Duration idle)> observe;
};

/// Makes the sums of a sample of windows those of `factor` times as many.
void scale(Charges& charges, double factor);

/// Adds windows, which are in order and disjoint. What the host does from `lead_in` on may be the cause.
///
/// A wait is charged with the idle time that it causes: had the host not blocked, it would be that much
/// further ahead, so the launch gaps that follow are the wait's until they add up to as much.
void add_charges(Charges& charges, const spans::Spans& spans, const HostTime& host, const work::Team& team,
                 std::span<const Interval> windows, Time lead_in);

}  // namespace truelap::blame
