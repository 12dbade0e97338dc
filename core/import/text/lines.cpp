#include "core/import/text/lines.h"

#include <csv.h>
#include <fmt/format.h>

#include "core/import/text/strings.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace truelap::importers {
namespace {

constexpr std::size_t most_columns = 100'000;

class CsvRecord {
 public:
  explicit CsvRecord(char separator) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, separator);
    // The default takes a tab for padding, even where it separates.
    csv_set_space_func(&parser_, [](unsigned char letter) -> int { return letter == ' '; });
    csv_set_blk_size(&parser_, 4096);
  }
  CsvRecord(const CsvRecord&) = delete;
  CsvRecord& operator=(const CsvRecord&) = delete;
  ~CsvRecord() { csv_free(&parser_); }

  /// True once the record is whole.
  bool add_line(std::string_view line) {
    for (const std::string_view part : {line, std::string_view("\n")}) {
      if (csv_parse(&parser_, part.data(), part.size(), on_cell, on_end, this) != part.size())
        throw std::bad_alloc();
    }
    if (cells.size() > most_columns) throw Error(fmt::format("a row has over {} columns", most_columns));
    return is_whole_;
  }

  Cells cells;

 private:
  static void on_cell(void* data, std::size_t size, void* self) {
    Cells& cells = static_cast<CsvRecord*>(self)->cells;
    if (cells.size() <= most_columns) cells.emplace_back(trimmed({static_cast<const char*>(data), size}));
  }
  static void on_end(int /*letter*/, void* self) { static_cast<CsvRecord*>(self)->is_whole_ = true; }

  csv_parser parser_{};
  bool is_whole_ = false;
};

}  // namespace

std::string_view Line::take() {
  std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
  ++number_;
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);  // Where two files were joined.
  constexpr std::size_t longest = 16 << 20;
  if (line.size() > longest) throw Error("it is longer than 16 MiB, the limit for a line");
  return line;
}

bool Line::is_last() const {
  return rest_.find_first_not_of(" \t\n") == std::string_view::npos;
}

Cells Line::record(char separator) {
  CsvRecord record(separator);
  constexpr std::size_t most_lines = 100;
  const std::size_t first = number_;
  for (std::string_view line = raw_; !record.add_line(line); line = take()) {
    if (rest_.empty() || number_ - first == most_lines) {
      number_ = first;
      throw Error("a quoted cell is never closed; the file is truncated or damaged");
    }
  }
  return std::move(record.cells);
}

void Line::for_each(std::string_view text, const Progress& progress, const std::function<void(Line&)>& read) {
  Line line;
  line.rest_ = text;
  try {
    while (!line.rest_.empty()) {
      if (line.number_ % 4096 == 0) progress(1 - static_cast<double>(line.rest_.size()) / text.size());
      line.raw_ = line.take();
      line.text_ = trimmed(line.raw_);
      if (!line.text_.empty()) read(line);
    }
  } catch (const Error& cause) {
    throw Error(fmt::format("line {}: {}", line.number_, cause.what()));
  }
}

Cells aligned_cells(std::string_view line, std::size_t most) {
  Cells cells;
  for (line = trimmed(line); !line.empty();) {
    std::size_t end = cells.size() + 1 < most ? 0 : line.size();
    while (end < line.size() && line[end] != '\t' && !line.substr(end).starts_with("  ")) ++end;
    cells.emplace_back(trimmed(line.substr(0, end)));
    line = trimmed(line.substr(end));
  }
  return cells;
}

Header::Header(Cells names, char separator) : names_(std::move(names)), separator_(separator) {
  while (!names_.empty() && names_.back().empty()) names_.pop_back();
  for (std::size_t column = 0; column < names_.size(); ++column) {
    std::string name = lower_case(names_[column]);
    // "Kernel_Name" is the column "Kernel Name" after a trip through a data frame.
    std::string spaced = name;
    std::replace(spaced.begin(), spaced.end(), '_', ' ');
    columns_.emplace(std::move(name), column);
    columns_.emplace(std::move(spaced), column);
  }
}

std::optional<Header> Header::of(std::string_view line, std::string_view key) {
  if (!contains(lower_case(line), key.substr(0, key.find(' ')))) return std::nullopt;
  for (const char separator : {',', ';', '\t', '|', aligned}) {
    if (line.find(separator) == std::string_view::npos) continue;
    Cells names;
    if (separator == aligned) {
      names = aligned_cells(line, most_columns);
    } else if (CsvRecord record(separator); record.add_line(line)) {
      names = std::move(record.cells);
    }
    const auto is_key = [key](const std::string& name) {
      std::string spaced = lower_case(name);
      std::replace(spaced.begin(), spaced.end(), '_', ' ');
      return spaced == key;
    };
    if (names.size() >= 3 && std::any_of(names.begin(), names.end(), is_key))
      return Header(std::move(names), separator);
  }
  return std::nullopt;
}

std::string_view Header::cell(const Cells& row, const std::string& name) const {
  const auto column = columns_.find(name);
  return column == columns_.end() || column->second >= row.size() ? std::string_view() : row[column->second];
}

bool Header::lacks(const Cells& row, const std::string& name) const {
  const auto column = columns_.find(name);
  return column != columns_.end() && column->second >= row.size();
}

void SkippedLines::add(const Line& line) {
  if (count_++ == 0) first_ = line.number();
}

void SkippedLines::report(std::vector<Notice>& notices) const {
  if (count_ == 0) return;
  notices.push_back(
      {"skipped-lines", fmt::format("{} in or after a table, from line {} on, could not be read as "
                                    "rows and were left out as the program's own output.",
                                    counted(count_, "line", "lines"), first_)});
}

bool is_blank(const Cells& row) {
  return std::all_of(row.begin(), row.end(), [](const std::string& cell) { return cell.empty(); });
}

}  // namespace truelap::importers
