// Nsight Compute's --csv output. The details page has a row for each metric of each launch; the raw page has
// a row of units and then a row for each launch. With --print-summary there are invocations in place of IDs.

#include <fmt/format.h>

#include <utility>

#include "core/import/ncu_launches.h"
#include "core/import/text/strings.h"
#include "core/model/error.h"

namespace truelap::importers {
namespace {

class NcuCsvReader {
 public:
  void read(Line& line) {
    if (launches_.read_message(line.text())) {
      follows_message_ = true;
      return;
    }
    if (!header_) return start_table(Header::of(line.text(), "kernel name"));
    const Cells row = line.record(header().separator());
    if (is_blank(row)) return;
    const auto is_title = [](const std::string& cell) {
      return cell.size() == 11 && lower_case(cell) == "kernel name";
    };
    if (std::any_of(row.begin(), row.end(), is_title))
      return start_table(Header::of(line.text(), "kernel name"));

    if (!is_details() && units_.empty() && header().cell(row, "kernel name").empty() && row.size() > 2) {
      units_ = row;
    } else if (!is_row(row, line)) {
      launches_.skipped.add(line);
    } else if (is_details()) {
      read_details(row, line);
    } else {
      read_raw(row, line);
    }
  }

  Imported finish() && {
    if (!header_) return nullptr;
    if (launches_.empty()) throw Error("it has Nsight Compute's header but no rows; the file is truncated");
    const bool has_commas = header().separator() == ',';
    return std::move(launches_).finish(has_commas ? std::optional('.') : std::nullopt);
  }

 private:
  const Header& header() const { return header_.value(); }  // NOLINT(bugprone-unchecked-optional-access)
  bool is_details() const { return header().has("metric name"); }
  std::string key_column() const { return header().has("id") ? "id" : "invocations"; }
  std::string value_column() const { return header().has("metric value") ? "metric value" : "average"; }

  void start_table(std::optional<Header> found) {
    if (!found || found->separator() == Header::aligned || (!found->has("id") && !found->has("invocations")))
      return;
    header_ = std::move(found);
    units_.clear();
    is_first_row_ = true;
    if (is_details() && !header().has(value_column())) throw Error("the header has no column Metric Value");
    if (!is_details() && std::none_of(header().names().begin(), header().names().end(),
                                      [](const std::string& name) { return contains(name, "__"); })) {
      throw Error("the header has no column of metrics; the file is truncated, or is no details or raw page");
    }
  }

  /// Tells a row from the program's output, and refuses what is neither.
  bool is_row(const Cells& row, const Line& line) const {
    const bool has_key = parse_decimal(header().cell(row, key_column())).has_value() ||
                         parse_decimal(header().cell(row, key_column()), ',').has_value();
    const bool has_name = !header().cell(row, "kernel name").empty();
    const bool is_whole =
        is_details() ? !header().lacks(row, value_column()) : row.size() >= header().names().size();
    if (has_key && has_name && is_whole) {
      const bool overflows = std::any_of(row.begin() + std::min(row.size(), header().names().size()),
                                         row.end(), [](const std::string& cell) { return !cell.empty(); });
      if (overflows)
        throw Error("the row has more cells than the header; are quotes missing round a name or number?");
      return true;
    }
    if (has_key && !is_whole &&
        (has_name || line.text().starts_with('"') || (line.is_last() && row.size() > 1))) {
      throw Error(fmt::format("the row stops after {} of {} cells; the file is truncated or damaged",
                              row.size(), header().names().size()));
    }
    if (is_whole && has_key != has_name) throw Error("the row has no ID or no kernel name");
    return false;
  }

  NcuLaunch& launch_of(const Cells& row) {
    const auto cell = [&](const char* name) { return header().cell(row, name); };
    const std::string key = header().has("id")
                                ? fmt::format("{} {}", cell("id"), cell("process id"))
                                : fmt::format("{} {} {} {} {}", cell("process id"), cell("device"),
                                              cell("grid size"), cell("block size"), cell("kernel name"));
    // Logs appended to one file each count from 0, and in containers they share a process id too. A header
    // repeated by a spreadsheet's page breaks starts nothing new.
    if (std::exchange(is_first_row_, false)) {
      const bool starts_over = !first_rows_.insert(key + std::string(cell("metric name"))).second;
      if (starts_over || follows_message_) by_key_.clear();
    }
    follows_message_ = false;
    NcuLaunch*& launch = by_key_[key];
    if (launch == nullptr) {
      launch = &launches_.add_launch();
      *launch = {std::string(cell("kernel name")), parse_dimensions(cell("grid size")),
                 parse_dimensions(cell("block size")), leading_integer<int>(cell("device")).value_or(0)};
      if (header().has("invocations")) launch->launches = NumberReader('.').count(cell("invocations"));
      launches_.set_process(cell("process name"));
    }
    return *launch;
  }

  void read_details(const Cells& row, const Line& line) {
    NcuLaunch& launch = launch_of(row);
    const std::string_view name = header().cell(row, "metric name");
    if (name.empty()) return;  // A rule's advice.
    launches_.add_value(launch, name, header().cell(row, "metric unit"), header().cell(row, value_column()),
                        line);
  }

  void read_raw(const Cells& row, const Line& line) {
    NcuLaunch& launch = launch_of(row);
    for (std::size_t column = 0; column < header().names().size(); ++column) {
      const std::string& name = header().names()[column];
      if (!contains(name, "__")) continue;
      const std::string_view unit = column < units_.size() ? units_[column] : std::string_view();
      launches_.add_value(launch, lower_case(name), unit, row[column], line);
    }
  }

  NcuLaunches launches_;
  std::optional<Header> header_;
  Cells units_;
  std::unordered_map<std::string, NcuLaunch*> by_key_;
  std::set<std::string> first_rows_;
  bool is_first_row_ = false;
  bool follows_message_ = false;
};

}  // namespace

Imported import_ncu_csv(std::string_view text, const Progress& progress) {
  NcuCsvReader reader;
  Line::for_each(text, progress, [&reader](Line& line) { reader.read(line); });
  return std::move(reader).finish();
}

}  // namespace truelap::importers
