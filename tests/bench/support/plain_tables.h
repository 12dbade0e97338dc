#pragma once

// Ordinary SQLite tables, the yardstick for loading.

#include <filesystem>

#include "core/store/database.h"

namespace truelap {

store::Statement table_of(store::Database& database, const char* name,
                          std::initializer_list<std::string> columns);
void insert(store::Statement& statement, std::initializer_list<std::int64_t> values);

/// The calls and operations of a capture, as two plain tables.
void write_plain_tables(const std::filesystem::path& path, const std::filesystem::path& capture);
void scan_plain_tables(const std::filesystem::path& path);

/// Reads every cell of each query, and keeps none.
void scan(const std::filesystem::path& path, std::initializer_list<const char*> queries);

}  // namespace truelap
