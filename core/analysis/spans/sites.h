#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/analysis/spans/library_frames.h"
#include "core/analysis/spans/stopwatch.h"
#include "core/model/trace.h"

namespace truelap::spans {

/// On whose behalf a clock or an event is read, from the most to the least likely to be the user's timer.
enum class Origin : std::uint8_t { program, timing_library, library, signal };

/// Reads call stacks the way their programmer would: which frames are the user's, and which sites are one
/// line. Every function accepts no_id, the site of a call with no stack.
class Sites {
 public:
  explicit Sites(const Trace& trace);

  /// The first site with the same lines. A compiler may emit one line several times.
  SiteId canonical(SiteId site) const { return site == no_id ? no_id : canonical_[site]; }

  /// Outermost first. If no frame is the user's, those of the outermost library stand in.
  std::span<const FrameId> user_frames(SiteId site) const;

  /// The first frame of the same line.
  FrameId line_of(FrameId frame) const { return line_of_frame_[frame]; }
  bool is_library_frame(FrameId frame) const { return is_library_[frame]; }
  /// Those inside the innermost of the user's, innermost first. The last is the one that the user's code
  /// called.
  std::span<const FrameId> library_frames(SiteId site) const;
  bool is_in_user_code(SiteId site) const { return library_frames(site).empty(); }

  Origin origin_of_read(SiteId site) const { return site == no_id ? Origin::program : read_origins_[site]; }
  /// Of a call that asks for the time between two events.
  Origin origin_of_event_time(SiteId site) const;
  /// The name of the library that the site is in; empty if it is in the user's code.
  std::string library_at(SiteId site) const;
  /// Both are inside one and the same call that the user's code makes to a library.
  bool are_in_one_call(SiteId a, SiteId b) const;

  /// How many outer user frames two sites share, short of the innermost frame of either.
  std::size_t shared_depth(SiteId a, SiteId b) const;
  Location location(SiteId site, std::size_t depth) const;
  Location location_of(FrameId id, SiteId site = no_id) const;
  Location innermost(SiteId site) const { return location(site, SIZE_MAX); }

  /// "do_bench, testing.py:171" if a Python library holds the stopwatch for the user; otherwise empty.
  std::string timing_library(SiteId site) const;
  /// "steady_clock", "time.time()", "timeit".
  std::string timer_name(SiteId site, const HostClock& clock) const;

 private:
  Origin find_origin_of_read(SiteId site) const;

  const Trace& trace_;
  std::vector<bool> is_library_;
  std::vector<FrameId> line_of_frame_;
  std::vector<SiteId> canonical_;
  std::vector<std::vector<FrameId>> user_frames_;
  std::vector<Origin> read_origins_;
};

}  // namespace truelap::spans
