#pragma once

// Finds the tables in an nvprof log, and gives their rows one form whether they were text or CSV.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/import/text/lines.h"

namespace truelap::importers {

enum class NvprofTable : std::uint8_t { summary, trace, counter_summary, counter_trace };

struct NvprofRow {
  NvprofTable table;
  const Header& header;
  std::size_t header_line;
  const Cells& units;
  const Cells& cells;

  // What the lines above the row say of it.
  std::size_t run;
  std::size_t result;  ///< Counts the processes whose results the log holds.
  std::int64_t pid;
  std::string_view group;  ///< In lower case: "gpu activities", "api calls" and so on.
  std::string_view device;
  std::string_view kernel;

  /// By the column's name in lower case. Empty if the cell has no value.
  std::string_view operator[](const std::string& column) const {
    const std::string_view cell = header.cell(cells, column);
    return cell == "-" ? "" : cell;
  }
  std::string_view unit(const std::string& column) const { return header.cell(units, column); }
};

struct NvprofLog {
  bool has_tables = false;
  std::vector<std::string> command;
  std::string error;
  SkippedLines skipped;
};

/// One for each run: a process that begins after another's results begins a run.
std::vector<NvprofLog> read_nvprof_tables(std::string_view text, const Progress& progress,
                                          const std::function<void(const NvprofRow&)>& read_row);

}  // namespace truelap::importers
