// Reads and writes the rows of a plain table by the names of its columns.
#pragma once

#include "core/model/error.h"
#include "core/store/database.h"
#include "core/store/schema.h"

namespace truelap::store {

/// CRC-32 of names and cells, each with its type and length.
class CellChecksum {
 public:
  void add(Cell::Type type, std::int64_t number, std::string_view text = {});
  void add(std::string_view text) { add(Cell::Type::text, std::ssize(text), text); }
  std::int64_t value() const { return static_cast<std::int64_t>(crc_); }

 private:
  unsigned long crc_ = 0;
};

Error damaged_table(std::string_view table, std::string_view how);

struct ColumnLister {
  std::vector<std::string> names{"run"};

  ColumnLister& operator()(const char* name, const auto& /*member*/) {
    names.emplace_back(name);
    return *this;
  }
};

template <class Row>
std::vector<std::string> columns_of() {
  Row sample{};
  ColumnLister columns;
  fields(sample, columns);
  return columns.names;
}

class RowWriter {
 public:
  RowWriter(Database& database, const char* table, const std::vector<std::string>& columns);

  template <class Row>
  void write(std::size_t run, Row row) {
    put(run);
    fields(row, *this);
    insert_.run();
  }
  RowWriter& operator()(const char* /*name*/, const auto& member) {
    put(member);
    return *this;
  }
  /// Of the names of its columns, and its cells.
  std::int64_t checksum() const { return checksum_.value(); }

 private:
  void put(auto integer) {
    checksum_.add(Cell::Type::integer, static_cast<std::int64_t>(integer));
    insert_.bind(static_cast<std::int64_t>(integer));
  }
  void put(Time time) { put(ns(time)); }
  void put(Duration duration) { put(ns(duration)); }
  void put(double value);
  void put(const std::string& text);
  template <class Value>
  void put(const std::optional<Value>& value) {
    if (value) return put(*value);
    checksum_.add(Cell::Type::null, 0);
    insert_.bind_null();
  }

  CellChecksum checksum_;
  Statement insert_;
};

/// A column that the file lacks leaves its member at the default.
class RowReader {
 public:
  /// `checksum` takes in every cell, those of columns that are not `wanted` too.
  RowReader(const Database& database, std::string table, const std::vector<std::string>& wanted,
            CellChecksum& checksum);

  /// Those that the file has, in its order.
  const std::vector<std::string>& columns() const { return columns_; }

  /// Reads the next row, whose run must be below `runs`.
  template <class Row>
  bool read(std::size_t& run, std::size_t runs, Row& row) {
    if (!step()) return false;
    run = runs;
    (*this)("run", run);
    if (run >= runs) throw damaged_table(table_, "refers to a run that is not there");
    row = {};
    fields(row, *this);
    return true;
  }
  RowReader& operator()(const char* /*name*/, auto& member) {
    if (const int column = places_[next_field_++]; column >= 0) get(select_[column], member);
    return *this;
  }

 private:
  bool step();
  Cell as(Cell cell, Cell::Type type) const;

  template <class Integer>
  void get(Cell cell, Integer& integer) const {
    const std::int64_t value = as(cell, Cell::Type::integer).integer();
    integer = static_cast<Integer>(value);
    if (static_cast<std::int64_t>(integer) != value)
      throw damaged_table(table_, "has a number that is out of range");
  }
  void get(Cell cell, Duration& size) const { size = Duration{as(cell, Cell::Type::integer).integer()}; }
  void get(Cell cell, Time& time) const { time = time_at(as(cell, Cell::Type::integer).integer()); }
  void get(Cell cell, std::string& text) const { text = as(cell, Cell::Type::text).bytes(); }
  void get(Cell cell, double& value) const;
  template <class Value>
  void get(Cell cell, std::optional<Value>& value) const {
    if (!cell.is_null()) get(cell, value.emplace());
  }

  std::string table_;
  CellChecksum& checksum_;
  std::vector<std::string> columns_;
  Statement select_;
  std::vector<int> places_;  ///< Of each wanted column in the file; -1 if it has none.
  std::size_t next_field_ = 0;
};

/// Reads the plain tables into runs. `open(table, wanted columns, read)` calls `read` with the table's
/// reader, if the file has it.
template <class Open>
struct TableReader {
  std::vector<RunRead>& runs;
  Open open;

  template <class RowsOf>
  void operator()(const char* name, RowsOf rows_of) {
    using Row = typename std::remove_cvref_t<std::invoke_result_t<RowsOf, RunRead&>>::value_type;
    open(name, columns_of<Row>(), [&](RowReader& reader) {
      Row row;
      for (std::size_t run = 0; reader.read(run, runs.size(), row);)
        rows_of(runs[run]).push_back(std::move(row));
    });
  }

  template <class Owner, class Item>
  void operator()(const char* name, std::vector<Owner> Trace::*owners, std::vector<Item> Owner::*items) {
    open(name, columns_of<Owned<Item>>(), [&](RowReader& reader) {
      Owned<Item> row;
      for (std::size_t run = 0; reader.read(run, runs.size(), row);) {
        std::vector<Owner>& all = runs[run].trace.*owners;
        if (row.owner >= all.size()) throw damaged_table(name, "refers to a row that is not there");
        (all[row.owner].*items).push_back(std::move(row.item));
      }
    });
  }
};

/// Bounds the memory that a small file can claim.
constexpr std::size_t most_runs = 100'000;

/// Adds the run that a row of `runs` describes. Throws Error past `most_runs`.
void add_run(std::vector<RunRead>& runs, const RunRow& row);

}  // namespace truelap::store
