#pragma once

#include <string>
#include <vector>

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
  /// The ThreadId of a host row, the StreamId of a stream, the DeviceId of a condition.
  std::uint32_t owner = no_id;
  const Stack* stack = nullptr;  ///< Null for a group or a condition.
  Gauge gauge;
};

/// The rows that have something in them: by process, its threads and then its devices with their streams.
/// `readings` is null until the analysis is done. The rows point into both arguments.
std::vector<TimelineRow> rows_of(const Timeline& timeline, const ReadingLanes* readings);

}  // namespace truelap::index
