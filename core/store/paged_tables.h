// The long tables of a large capture, which stay in the file until they are needed.
#pragma once

#include "core/store/chunked_tables.h"

namespace truelap::store {

/// Takes the chunks of the tables that are read in pages out of the run's directory: those that have an
/// outline, and many clock reads or samples.
std::vector<ChunkEntry> take_paged_chunks(RunRead& run);

/// Gives those tables their pages, once the rest of the run has been read. `room` is the number of rows that
/// the file could still hold. Throws Error; so does reading a page later, and then it names `file`.
void open_paged_tables(RunRead& run, std::vector<ChunkEntry> chunks,
                       const std::shared_ptr<const ChunkReader>& reader, const std::string& file,
                       std::int64_t& room, Unread& unread);

}  // namespace truelap::store
