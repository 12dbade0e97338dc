#pragma once

// Profilers' logs: tables, as CSV or aligned text, among messages and the program's own output.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/model/progress.h"
#include "core/model/run_info.h"

namespace truelap::importers {

using Cells = std::vector<std::string>;

/// The line that a reader of a log is at.
class Line {
 public:
  std::string_view text() const { return text_; }  ///< Trimmed, and never empty.
  std::string_view raw() const { return raw_; }
  std::size_t number() const { return number_; }
  bool is_last() const;
  /// Its cells as a CSV record, trimmed. A quoted cell may take in the lines that follow.
  Cells record(char separator);

  /// Calls `read` for each line that is not blank, and puts the line's number before any Error.
  static void for_each(std::string_view text, const Progress& progress,
                       const std::function<void(Line&)>& read);

 private:
  std::string_view take();

  std::string_view rest_;
  std::string_view raw_;
  std::string_view text_;
  std::size_t number_ = 0;
};

/// Cuts at each tab or run of two or more spaces, into at most `most` cells.
Cells aligned_cells(std::string_view line, std::size_t most);

/// Column names, found whatever their order and letter case.
class Header {
 public:
  static constexpr char aligned = ' ';

  /// The header that `line` is, if with some separator it has a column called `key`. `key` is in lower case.
  static std::optional<Header> of(std::string_view line, std::string_view key);

  char separator() const { return separator_; }
  const Cells& names() const { return names_; }
  /// `name` is in lower case.
  bool has(const std::string& name) const { return columns_.contains(name); }
  /// Empty if there is no such column, or the row stops short of it.
  std::string_view cell(const Cells& row, const std::string& name) const;
  /// Whether `row` is too short to reach the column.
  bool lacks(const Cells& row, const std::string& name) const;

 private:
  Header(Cells names, char separator);

  Cells names_;
  char separator_;
  std::unordered_map<std::string, std::size_t> columns_;
};

/// Counts the lines inside or after a table that are none of its rows.
class SkippedLines {
 public:
  void add(const Line& line);
  void report(std::vector<Notice>& notices) const;

 private:
  std::size_t count_ = 0;
  std::size_t first_ = 0;
};

bool is_blank(const Cells& row);

}  // namespace truelap::importers
