#pragma once

#include <string>
#include <vector>

#include "core/index/activity_lanes.h"
#include "core/index/timeline.h"

namespace truelap::index {

enum class RowKind : std::uint8_t {
  group,
  host_readings,
  event_readings,
  range_readings,
  ranges,
  calls,
  overheads,
  stream,
  condition,
  library_readings,
  steps,
  gaps,
  samples,
  migrations,
};

/// A sampled quantity that gets a row.
struct Gauge {
  std::int32_t Condition::*field = nullptr;
  const char* unit = "";
  int per_unit = 1;
  std::int32_t highest = 0;  ///< In the run.
};

struct TimelineRow {
  RowKind kind = RowKind::group;
  std::string title;
  std::string key;  ///< Unique, and the same before and after the analysis.
  int depth = 0;    ///< A group holds the deeper rows that follow it.
  /// The ThreadId of a host row, the StreamId of a stream, the DeviceId of a condition, the ProcessId of
  /// steps, gaps and migrations.
  std::uint32_t owner = no_id;
  const Stack* stack = nullptr;  ///< Null for a group or a condition.
  Gauge gauge;
  bool starts_closed = false;
};

/// The rows that have something in them: by process, its threads and then its devices with their streams.
/// Steps and idle time come first. `readings` and `activity` are null until the analysis is done. The rows
/// point into the arguments.
std::vector<TimelineRow> rows_of(const Timeline& timeline, const ReadingLanes* readings,
                                 const ActivityLanes* activity = nullptr);

}  // namespace truelap::index
