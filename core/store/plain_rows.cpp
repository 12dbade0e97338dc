#include "core/store/plain_rows.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace truelap::store {

void CellChecksum::add(Cell::Type type, std::int64_t number, std::string_view text) {
  const auto add_bytes = [this](const void* data, std::size_t size) {
    crc_ = crc32_z(crc_, static_cast<const Bytef*>(data), size);
  };
  add_bytes(&type, sizeof type);
  add_bytes(&number, sizeof number);
  if (!text.empty()) add_bytes(text.data(), text.size());
}

Error damaged_table(std::string_view table, std::string_view how) {
  return Error{fmt::format("it is damaged (the table {} {})", table, how)};
}

RowWriter::RowWriter(Database& database, const char* table, const std::vector<std::string>& columns)
    : insert_(database.create_table(table, columns)) {
  for (const std::string& column : columns) checksum_.add(column);
}

void RowWriter::put(double value) {
  if (!std::isfinite(value)) throw Error("a metric is not a finite number");
  checksum_.add(Cell::Type::real, std::bit_cast<std::int64_t>(value));
  insert_.bind_real(value);
}

void RowWriter::put(const std::string& text) {
  checksum_.add(text);
  insert_.bind(text);
}

RowReader::RowReader(const Database& database, std::string table, const std::vector<std::string>& wanted,
                     CellChecksum& checksum)
    : table_(std::move(table)), checksum_(checksum), columns_(database.columns_of(table_)), select_([&] {
        if (columns_.empty()) throw damaged_table(table_, "is missing");
        // All of them, for the checksum.
        return database.prepare(fmt::format("SELECT * FROM {} NOT INDEXED", table_));
      }()) {
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(columns_, name);
    places_.push_back(found == columns_.end() ? -1 : static_cast<int>(found - columns_.begin()));
  }
}

bool RowReader::step() {
  if (!select_.step()) return false;
  next_field_ = 0;
  for (int column = 0; column < select_.columns(); ++column) {
    const Cell cell = select_[column];
    switch (const Cell::Type type = cell.type()) {
      case Cell::Type::integer: checksum_.add(type, cell.integer()); break;
      case Cell::Type::real: checksum_.add(type, std::bit_cast<std::int64_t>(cell.real())); break;
      case Cell::Type::null: checksum_.add(type, 0); break;
      default: checksum_.add(select_.text(column));
    }
  }
  return true;
}

Cell RowReader::as(Cell cell, Cell::Type type) const {
  if (cell.type() != type) throw damaged_table(table_, "has a wrong column");
  return cell;
}

void RowReader::get(Cell cell, double& value) const {
  value = as(cell, Cell::Type::real).real();
  if (!std::isfinite(value)) throw damaged_table(table_, "has a number that is out of range");
}

void add_run(std::vector<RunRead>& runs, const RunRow& row) {
  if (runs.size() == most_runs) throw Error(fmt::format("it has more than {} runs", most_runs));
  RunInfo& info = runs.emplace_back().trace.info = row.info;
  if (row.sweep_name) info.sweep = SweepPoint{*row.sweep_name, row.sweep_value};
}

}  // namespace truelap::store
