// The bulk rows and the call stacks of a capture, stored as chunks of one column each.
#pragma once

#include <mutex>
#include "core/model/progress.h"
#include "core/store/database.h"
#include "core/store/stored_run.h"

namespace truelap::store {

/// The table that holds the chunks' bytes.
constexpr const char* chunk_table = "chunk_data";

/// Also fills in each run's directory of chunks.
void write_chunked_tables(Database& database, std::vector<RunToWrite>& runs, const Progress& progress);

/// An open capture, whose chunks any thread may read.
struct ChunkReader {
  explicit ChunkReader(Database opened) : database(std::move(opened)) {}

  Database database;
  const char* data_table = chunk_table;
  mutable std::mutex mutex;
};

/// Fills the empty tables of each run with the chunks of its directory, on several threads if they are large.
/// Takes no more memory than the tables hold, and refuses more rows than the file has room for.
void read_chunked_tables(const ChunkReader& reader, std::span<RunRead> runs, Unread& unread,
                         const Progress& progress);

}  // namespace truelap::store
