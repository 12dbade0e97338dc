// Finds the tables in the output of `nsys stats` or `nsys profile --stats=true`, as text or CSV.
#pragma once

#include "core/import/text/lines.h"

namespace truelap::importers {

enum class StatsTable : std::uint8_t { kernels, memory, gpu_trace, call_trace, other };

/// A column's heading carries its unit, as in "Total Time (ns)".
struct StatsCell {
  std::string_view text;  ///< Empty if there is no such column, or no value.
  std::string_view unit;
};

struct StatsRow {
  StatsTable table;
  std::size_t header_line;
  const Header& header;
  const Cells& cells;
  std::size_t run;  ///< A table that comes again begins the next.

  /// `name` is in lower case, with no unit.
  StatsCell operator[](std::string_view name) const;
};

/// Returns the lines in tables that were no rows.
SkippedLines read_stats_tables(std::string_view text, const Progress& progress,
                               const std::function<void(const StatsRow&)>& read_row);

}  // namespace truelap::importers
