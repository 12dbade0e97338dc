#include "tests/bench/support/plain_tables.h"

#include <sqlite3.h>

#include "core/store/capture_file.h"

namespace truelap {

store::Statement table_of(store::Database& database, const char* name,
                          std::initializer_list<std::string> columns) {
  return database.create_table(name, std::vector(columns));
}

void insert(store::Statement& statement, std::initializer_list<std::int64_t> values) {
  for (const std::int64_t value : values) statement.bind(value);
  statement.run();
}

void write_plain_tables(const std::filesystem::path& path, const std::filesystem::path& capture) {
  const auto trace = store::load_capture(capture).runs.at(0);
  store::write_database(path, [&trace](store::Database& database) {
    store::Statement calls = table_of(database, "calls", {"start", "end", "thread", "api", "stream"});
    for (CallId id = 0; id < trace->calls.size(); ++id) {
      const Call row = trace->calls[id];
      insert(calls, {ns(row.start), ns(row.end), row.thread, row.api, row.stream});
    }
    store::Statement operations =
        table_of(database, "operations", {"start", "end", "call", "stream", "work"});
    for (OperationId id = 0; id < trace->operations.size(); ++id) {
      const Operation row = trace->operations[id];
      insert(operations, {ns(row.start), ns(row.end), row.call, row.stream, row.work});
    }
  });
}

void scan_plain_tables(const std::filesystem::path& path) {
  scan(path, {"SELECT * FROM calls", "SELECT * FROM operations"});
}

void scan(const std::filesystem::path& path, std::initializer_list<const char*> queries) {
  sqlite3* database = nullptr;
  sqlite3_open_v2(path.c_str(), &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
  for (const char* query : queries) {
    sqlite3_stmt* rows = nullptr;
    if (sqlite3_prepare_v2(database, query, -1, &rows, nullptr) != SQLITE_OK) throw std::runtime_error(query);
    for (const int columns = sqlite3_column_count(rows); sqlite3_step(rows) == SQLITE_ROW;) {
      for (int column = 0; column < columns; ++column) sqlite3_column_int64(rows, column);
    }
  }
}

}  // namespace truelap
