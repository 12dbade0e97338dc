#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/model/progress.h"
#include "core/store/database.h"

namespace truelap::importers {

/// A scan of some columns of a table in another profiler's SQLite file. Profilers leave out the tables that
/// would be empty, so a missing table has no rows.
class SourceTable {
 public:
  /// Versions differ: "a|b" is the first of these columns that exists, and "a|" reads as NULL if none does.
  /// So does "a|?", which only a person's trimming takes away, and which is then among the `missing`.
  SourceTable(const store::Database& database, std::string name,
              std::initializer_list<std::string_view> columns, Progress progress = {});

  bool next();
  const std::vector<std::string>& missing() const { return missing_; }
  /// Throws Error, naming the row, for text, and for NULL unless the column is optional: that reads as 0.
  std::int64_t operator[](int column) const;
  std::uint32_t small(int column) const { return static_cast<std::uint32_t>((*this)[column]); }
  bool is_null(int column) const { return (*select_)[column].is_null(); }
  std::string_view text(int column) { return select_->text(column); }
  /// The last row's id, which is the number of rows in an honest file, and no more than the file can hold.
  std::size_t expected_rows() const { return expected_rows_; }

 private:
  std::string name_;
  std::vector<std::string> columns_;
  std::vector<std::string> missing_;
  std::vector<bool> is_required_;
  Progress progress_;
  std::unique_ptr<store::Statement> select_;
  std::size_t expected_rows_ = 0;
  std::size_t row_ = 0;
};

/// A profiler's table of strings.
class SourceStrings {
 public:
  SourceStrings(const store::Database& database, const std::string& table, std::string_view id_column);
  /// Throws Error if there is no such string.
  const std::string& operator[](std::int64_t id) const;
  /// For a name that no verdict rests on: makes one up if there is none.
  std::string_view or_number(std::int64_t id);
  std::size_t missing() const { return made_up_.size(); }

 private:
  std::string table_;
  std::unordered_map<std::int64_t, std::string> strings_, made_up_;
};

/// Remembers the id made for each combination of a row's cells, which saves a costlier lookup on most rows.
template <std::size_t Cells, class Id = std::uint32_t>
class IdCache {
 public:
  using Key = std::array<std::int64_t, Cells>;

  template <class Make>
  Id get(const Key& key, Make make) {
    if (const auto known = ids_.find(key); known != ids_.end()) return known->second;
    return ids_.emplace(key, make()).first->second;
  }

 private:
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()({reinterpret_cast<const char*>(key.data()), sizeof key});
    }
  };
  std::unordered_map<Key, Id, Hash> ids_;
};

}  // namespace truelap::importers
