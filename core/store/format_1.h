#pragma once

#include "core/store/database.h"
#include "core/store/stored_run.h"

namespace truelap::store {

/// The table that holds the chunks' bytes in format 1.
constexpr const char* format_1_chunk_table = "chunks";

/// As `read_plain_tables`, with the directory of chunks that format 1 leaves to their order.
std::vector<RunRead> read_format_1(const Database& database);

}  // namespace truelap::store
