#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/analysis/spans/stopwatch.h"
#include "core/model/trace.h"

namespace truelap::spans {

/// The installed Python package that holds a frame's code: "torch". Empty if none does.
std::string_view package_of(const Frame& frame);

/// Reads call stacks the way their programmer would: which frames are the user's, and which sites are one
/// line. Every function accepts no_id, the site of a call with no stack.
class Sites {
 public:
  explicit Sites(const Trace& trace);

  /// The first site with the same lines. A compiler may emit one line several times.
  SiteId canonical(SiteId site) const { return site == no_id ? no_id : canonical_[site]; }

  /// Outermost first. If no frame is the user's, those of the outermost library stand in.
  std::span<const FrameId> user_frames(SiteId site) const;

  bool is_library_frame(FrameId frame) const;
  /// False for a library's own clock reads: logging, deadlines, profiling hooks.
  bool is_program_read(SiteId site) const { return site == no_id || is_program_read_[site]; }

  /// How many outer user frames two sites share, short of the innermost frame of either.
  std::size_t shared_depth(SiteId a, SiteId b) const;
  Location location(SiteId site, std::size_t depth) const;
  Location innermost(SiteId site) const { return location(site, SIZE_MAX); }

  /// "do_bench, testing.py:171" if a Python library holds the stopwatch for the user; otherwise empty.
  std::string timing_library(SiteId site) const;
  /// "steady_clock", "time.time()", "timeit".
  std::string timer_name(SiteId site, const HostClock& clock) const;

 private:
  const Trace& trace_;
  std::vector<std::uint32_t> line_of_frame_;  ///< Equal for the frames of one line.
  std::vector<SiteId> canonical_;
  std::vector<std::vector<FrameId>> user_frames_;
  std::vector<bool> is_program_read_;
};

}  // namespace truelap::spans
