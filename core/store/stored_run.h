#pragma once

#include <set>

#include "core/model/outline.h"
#include "core/store/chunk.h"
#include "core/store/packed_stacks.h"

namespace truelap::store {

/// Where some rows of one column are, and what they cover.
struct ChunkEntry {
  std::string table;
  std::string column;
  std::uint32_t first_row = 0;
  std::optional<Time> start;  ///< From the first row's start to the last end. Absent for rows with no time.
  std::optional<Time> end;
  ChunkShape shape;
};

/// A run on its way into a file or out of one. `Held` is Trace, or const Trace&.
template <class Held>
struct StoredRun {
  Held trace;
  PackedStacks stacks;
  std::vector<ChunkEntry> chunks;
  Outline call_outline;  ///< Empty unless the table is large.
  Outline operation_outline;
};
using RunToWrite = StoredRun<const Trace&>;
using RunRead = StoredRun<Trace>;

/// The tables and columns of a file that this version does not know.
using Unread = std::set<std::string>;

}  // namespace truelap::store
