#pragma once

// SQLite, for files that Truelap makes and for files that nobody vouches for. Failures throw Error, with no
// file name: callers add it.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;
struct sqlite3_value;

namespace truelap::store {

/// A cell of the current row, valid until the next step.
class Cell {
 public:
  enum class Type : std::uint8_t { integer = 1, real, text, blob, null };

  explicit Cell(sqlite3_value* value) : value_(value) {}
  Type type() const;
  bool is_null() const { return type() == Type::null; }
  std::int64_t integer() const;
  double real() const;
  std::string_view bytes() const;

 private:
  sqlite3_value* value_;
};

class Statement {
 public:
  /// Moves to the next row; false at the end. Throws once a query has returned more than its file can hold,
  /// which is how a b-tree with shared pages shows.
  bool step();
  int columns() const;
  Cell operator[](int column) const;
  /// The bytes of a text or blob cell, counted against the size of the file.
  std::string_view text(int column);

  /// Each binds the next parameter. Text and blobs must live until the statement has run.
  Statement& bind(std::int64_t value);
  Statement& bind_real(double value);
  Statement& bind(std::string_view text);
  Statement& bind_blob(std::string_view bytes);
  Statement& bind_null();
  /// Runs a statement that returns no rows, and makes it ready for new parameters.
  void run();
  void reset();

 private:
  friend class Database;
  Statement(sqlite3_stmt* statement, std::int64_t budget);
  Statement& bound(int code);
  void spend(std::int64_t bytes);

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  std::int64_t budget_;
  int next_parameter_ = 1;
};

/// For one thread at a time.
class Database {
 public:
  /// Reads only this file, changes nothing, and runs no SQL that the file holds.
  static Database open_untrusted(const std::filesystem::path& path);

  Statement prepare(const std::string& sql) const;
  void execute(const std::string& sql);
  /// Makes a table from column definitions and returns the statement that adds a row.
  Statement create_table(std::string_view name, std::span<const std::string> columns);

  /// The first cell of a query's result.
  std::int64_t integer(const std::string& sql) const;
  /// The columns of an ordinary table; empty if there is none. Throws if the file would compute its values.
  std::vector<std::string> columns_of(std::string_view table) const;
  std::int64_t file_size() const { return file_size_; }

 private:
  friend void write_database(const std::filesystem::path&, const std::function<void(Database&)>&);
  Database(const std::filesystem::path& path, std::string_view options, int flags);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  std::int64_t file_size_ = INT64_MAX;
};

/// Makes a new database at `path`, atomically. Its errors do name the file.
void write_database(const std::filesystem::path& path, const std::function<void(Database&)>& fill);

/// The first bytes of every SQLite file.
constexpr std::string_view sqlite_signature{"SQLite format 3\0", 16};

}  // namespace truelap::store
