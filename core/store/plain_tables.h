// Everything in a capture but its chunks: plain tables, which `contents` lists with a checksum each.
#pragma once

#include "core/store/database.h"
#include "core/store/stored_run.h"

namespace truelap::store {

/// A table with no rows is left out.
void write_plain_tables(Database& database, const std::vector<RunToWrite>& runs);

/// The runs with their directories of chunks, and empty chunked tables. Not yet validated.
std::vector<RunRead> read_plain_tables(const Database& database, Unread& unread);

}  // namespace truelap::store
