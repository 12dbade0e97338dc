#pragma once

// Where a stretch of the run went, by call stack: what a window shows beside the profile's answer.

#include "core/analysis/blame/citation.h"

namespace truelap::blame {

/// Idle GPU time with one cause, unbroken or nearly.
struct IdleGap {
  Interval interval;
  ProcessId process = 0;
  Cause cause = Cause::host;
  Place place;
  SiteId site = no_id;
  Duration idle{};
};

/// Something that recurs, with its longest instance.
struct Recurring {
  Duration time{};
  std::uint64_t count = 0;
  Duration longest{-1};
  std::uint32_t longest_row = no_id;

  void add(Duration length, std::uint32_t row) {
    time += length;
    ++count;
    if (length > longest) std::tie(longest, longest_row) = std::pair(length, row);
  }
  void add(const Recurring& other) {
    time += other.time;
    count += other.count;
    if (other.longest > longest) std::tie(longest, longest_row) = std::pair(other.longest, other.longest_row);
  }
};

/// Each site is the one that `HostTime::site_of` gives. Times are those inside `covered`.
struct Activity {
  Interval covered;
  bool is_cut_short = false;  ///< It ends sooner than was asked.
  std::map<std::pair<SiteId, WorkId>, Recurring> operations;
  std::map<std::pair<SiteId, ApiId>, Recurring> calls;
  std::map<std::pair<SiteId, ApiId>, Recurring> waits;  ///< Copies that block too.
  std::map<std::tuple<SiteId, Place, Cause>, Duration> idle;
  std::vector<IdleGap> gaps;  ///< By process, then in order. The shortest are left out.
};

/// Linear in the calls and operations there, of which it takes as many as steps are sought among.
Activity activity_of(const spans::Spans& spans, Interval range = {earliest_time, latest_time});

}  // namespace truelap::blame
