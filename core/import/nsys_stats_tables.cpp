#include "core/import/nsys_stats_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/import/text/strings.h"
#include "core/model/error.h"

namespace truelap::importers {
namespace {

/// No report of nsys has more.
constexpr std::size_t most_stats_columns = 40;

std::optional<std::size_t> column_named(const Header& header, std::string_view name) {
  for (std::size_t column = 0; column < header.names().size(); ++column) {
    const std::string_view heading = header.names()[column];
    if (!heading.empty() && (heading[0] | ' ') != name[0]) continue;
    std::string bare = lower_case(trimmed(heading.substr(0, heading.find('('))));
    std::ranges::replace(bare, '_', ' ');
    if (trimmed(bare) == name) return column;
  }
  return std::nullopt;
}

std::optional<StatsTable> table_of(const Header& header) {
  const auto has = [&header](const char* name) { return column_named(header, name).has_value(); };
  if (header.names().size() > most_stats_columns) return std::nullopt;
  if (has("start") && has("duration") && has("name") && has("corrid")) {
    return has("grdx") && has("strm") ? StatsTable::gpu_trace
           : has("result")            ? StatsTable::call_trace
                                      : StatsTable::other;
  }
  if (has("corrid") && has("grdx")) throw Error("the GPU trace lacks the column Start, Duration or Name");
  if (!has("total time")) return std::nullopt;
  if (has("instances") && has("name") && !has("category")) return StatsTable::kernels;
  return has("operation") && (has("count") || has("operations")) ? StatsTable::memory : StatsTable::other;
}

/// Puts the numbers of one column in order, whatever marks their thousands.
std::int64_t digits_of(StatsCell cell) {
  std::string digits;
  std::ranges::copy_if(cell.text, std::back_inserter(digits), is_digit);
  return leading_integer(digits).value_or(0);
}

class StatsScanner {
 public:
  explicit StatsScanner(const std::function<void(const StatsRow&)>& read_row) : read_row_(read_row) {}

  void read(Line& line) {
    const std::string_view text = trimmed(line.text(), "\",;\t|");
    if (text.empty()) return;
    const bool follows_header = std::exchange(is_at_top_, false);
    if (text.find_first_not_of("- ") == std::string_view::npos) {
      if (follows_header) return read_underline(line.raw());
      return header_.reset();
    }
    if (header_ && is_digit(text[0]) && contains(text, header_->names().front() + header_->separator()))
      throw Error("a header begins inside a row; were two files joined with no line end between them?");
    if (!is_digit(text[0]) && start_table(line)) return;
    if (text.starts_with("Processing [") || text.starts_with("** ") || text.ends_with(':')) header_.reset();
    if (header_) read_row(*header_, line);
  }

  SkippedLines skipped;

 private:
  bool start_table(const Line& line) {
    for (const char* key : {"instances", "corrid", "operation", "num calls"}) {
      std::optional<Header> header = Header::of(line.text(), key);
      const std::optional<StatsTable> table = header ? table_of(*header) : std::nullopt;
      if (!header || !table) continue;
      is_at_top_ = true;
      is_repeated_ = header_ && header_->names() == header->names();
      if (is_repeated_) return true;
      header_ = std::move(header);
      table_ = *table;
      starts_.clear();
      begin_table(*header_, line);
      return true;
    }
    return false;
  }

  void begin_table(const Header& header, const Line& line) {
    header_line_ = line.number();
    // One run has each report once. Its kernels may be summed both by name and by shape.
    const std::pair report(table_, column_named(header, "gridxyz").has_value());
    if (table_ == StatsTable::other || seen_.insert(report).second) return;
    seen_ = {report};
    ++run_;
  }

  void read_underline(std::string_view line) {
    starts_.clear();
    for (std::size_t at = line.find('-'); at != std::string_view::npos;
         at = line.find('-', line.find(' ', at)))
      starts_.push_back(at);
  }

  /// Cells may be blank, so the underline says where each is. A table whose indents were lost has none blank.
  Cells text_cells(const Header& header, const Line& line) const {
    const std::string_view raw = line.raw();
    const auto is_boundary = [raw](std::size_t at) {
      return at < raw.size() && (at == 0 || raw[at - 1] == ' ');
    };
    if (starts_.size() != header.names().size() || !std::ranges::all_of(starts_, is_boundary))
      return aligned_cells(line.text(), header.names().size());
    Cells cells;
    for (std::size_t column = 0; column < starts_.size(); ++column) {
      const std::size_t end = column + 1 < starts_.size() ? starts_[column + 1] : raw.size();
      cells.emplace_back(trimmed(raw.substr(starts_[column], end - starts_[column])));
    }
    return cells;
  }

  void read_row(const Header& header, Line& line) {
    const bool is_text = header.separator() == Header::aligned;
    const Cells cells = is_text ? text_cells(header, line) : line.record(header.separator());
    const auto is_number = [](std::string_view cell) { return !cell.empty() && is_digit(cell[0]); };
    const bool is_trace = table_ == StatsTable::gpu_trace || table_ == StatsTable::call_trace;
    StatsRow row{table_, header_line_, header, cells, run_};
    if (table_ == StatsTable::other) return read_row_(row);
    if (std::ranges::none_of(cells, is_number)) {
      if (cells.size() > 2) return header_.reset();  // The header of another kind of table.
      return skipped.add(line);
    }
    const bool has_name = !row[table_ == StatsTable::memory ? "operation" : "name"].text.empty();
    if (!is_number(row[is_trace ? "duration" : "total time"].text) && cells.size() < header.names().size() &&
        !line.is_last())
      return skipped.add(line);
    if (!has_name) throw Error("the row has no name; the file is truncated or damaged");
    if (cells.size() > header.names().size() && !cells[header.names().size()].empty())
      throw Error("the row has more cells than the header; are quotes missing round a name or number?");
    const std::int64_t share = is_trace ? 0 : leading_integer(row["time"].text).value_or(0);
    const std::int64_t start = is_trace ? digits_of(row["start"]) : 0;
    // After a repeated header, another run shows by shares that pass 100%, or by times or calls that start
    // afresh.
    if (std::exchange(is_repeated_, false) &&
        (is_trace ? start < last_start_ || digits_of(row["corrid"]) <= first_correlation_
                  : shares_ + share > 100)) {
      begin_table(header, line);
      row.run = run_;
      row.header_line = header_line_;
    }
    if (header_line_ != std::exchange(tallied_line_, header_line_)) {
      shares_ = 0;
      first_correlation_ = digits_of(row["corrid"]);
    }
    shares_ += std::min<std::int64_t>(share, 100);
    last_start_ = start;
    read_row_(row);
  }

  const std::function<void(const StatsRow&)>& read_row_;
  std::optional<Header> header_;
  StatsTable table_ = StatsTable::other;
  std::size_t header_line_ = 0;
  std::vector<std::size_t> starts_;
  bool is_at_top_ = false;
  bool is_repeated_ = false;
  std::size_t tallied_line_ = 0;  ///< Of the table that the next three are about.
  std::int64_t shares_ = 0;       ///< Whole percents so far.
  std::int64_t first_correlation_ = 0;
  std::int64_t last_start_ = 0;
  std::set<std::pair<StatsTable, bool>> seen_;
  std::size_t run_ = 0;
};

}  // namespace

StatsCell StatsRow::operator[](std::string_view name) const {
  const std::optional<std::size_t> column = column_named(header, name);
  if (!column || *column >= cells.size() || cells[*column] == "None") return {};
  return {cells[*column], trimmed(after(header.names()[*column], "("), ") ")};
}

SkippedLines read_stats_tables(std::string_view text, const Progress& progress,
                               const std::function<void(const StatsRow&)>& read_row) {
  StatsScanner scanner(read_row);
  Line::for_each(text, progress, [&scanner](Line& line) { scanner.read(line); });
  return scanner.skipped;
}

}  // namespace truelap::importers
