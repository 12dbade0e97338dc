// Nsight Compute's text output: a heading for each launch, then tables whose columns are marked out by rulers
// of dashes. Names and units may be one space apart, so only the ruler can part them.

#include <fmt/format.h>

#include <utility>

#include "core/import/ncu_launches.h"
#include "core/import/text/strings.h"
#include "core/model/error.h"

namespace truelap::importers {
namespace {

/// Its tables are aligned to the left.
bool is_old_summary(std::string_view heading) {
  return heading.ends_with(" invocations") && contains(heading, ", Grid Size ");
}

/// The forms of a heading, from 2022.4 on and before, each for a launch and for --print-summary:
///   name (1, 10, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 8.6
///   name (1, 10, 1)x(256, 1, 1), Device 0, CC 8.6, Invocations 5
///   name, 2020-Jan-31 12:00:00, Context 1, Stream 7
///   name, Block Size 256, Grid Size 10, Device 0, 5 invocations
std::optional<NcuLaunch> parse_ncu_heading(std::string_view line) {
  const auto number_after = [line](std::string_view marker) {
    return leading_integer<int>(after(line, marker));
  };
  const std::optional<int> invocations = is_old_summary(line)
                                             ? leading_integer<int>(line.substr(line.rfind(", ") + 2))
                                             : number_after(", Invocations ");
  const bool is_launch = number_after(", Context ") && number_after(", Stream ");
  if (!is_launch && invocations.value_or(0) <= 0) return std::nullopt;

  NcuLaunch launch{.device = number_after(", Device ").value_or(0),
                   .launches = is_launch ? 1 : static_cast<std::uint64_t>(invocations.value_or(0))};
  std::string_view name = line;
  for (const char* marker :
       {", Context ", ", Green Context ", ", Device ", ", Block Size ", ", Invocations "}) {
    const std::size_t place = name.rfind(marker);
    if (place != std::string_view::npos && leading_integer(after(name.substr(place), marker)))
      name = name.substr(0, place);
  }
  if (const std::size_t cross = name.rfind(")x("); cross != std::string_view::npos) {
    const std::size_t open = std::min(cross, name.rfind('(', cross));
    launch.grid = parse_dimensions(name.substr(open, cross - open));
    launch.block = parse_dimensions(name.substr(cross));
    name = name.substr(0, open);
  } else if (is_launch) {
    const std::size_t date = name.rfind(", 20");
    if (date != std::string_view::npos && contains(name.substr(date), ":")) name = name.substr(0, date);
  }
  launch.name = trimmed(name);
  return launch;
}

class NcuTextReader {
 public:
  void read(const Line& line) {
    const std::string_view text = line.text();
    if (launches_.read_message(text)) return;
    if (std::optional<NcuLaunch> launch = parse_ncu_heading(text)) {
      launch_ = &(launches_.add_launch() = std::move(*launch));
      is_old_summary_ = is_old_summary(text);
      start_section(line);
    } else if (text.starts_with('[') && leading_integer(text.substr(1)) && contains(after(text, "] "), "@")) {
      const std::string_view process = after(text, "] ");
      launches_.set_process(process.substr(0, process.rfind('@')));
    } else if (launch_ == nullptr) {
      return;
    } else if (text.starts_with("Section: ")) {
      start_section(line);
    } else if (column_ends_.empty() && text.starts_with("Metric Name")) {
      lacks_outer_rulers_ = true;
    } else if (text.find_first_not_of("- ") == std::string_view::npos) {
      read_ruler(text);
    } else {
      read_row(line);
    }
  }

  Imported finish() && {
    if (launches_.empty()) launches_.explain_no_results();
    if (launches_.empty()) return nullptr;
    if (open_since_ != 0 && !(lacks_outer_rulers_ && has_rows_)) {
      throw Error(fmt::format("line {}: the table is never closed; the file is truncated", open_since_));
    }
    return std::move(launches_).finish('.');
  }

 private:
  void start_section(const Line& line) {
    column_ends_.clear();
    open_since_ = line.number();
    has_rows_ = false;
    lacks_outer_rulers_ = false;
  }

  void read_ruler(std::string_view ruler) {
    column_ends_.clear();
    for (std::size_t index = 1; index <= ruler.size(); ++index) {
      if (ruler[index - 1] == '-' && (index == ruler.size() || ruler[index] == ' '))
        column_ends_.push_back(index);
    }
    if (!std::exchange(has_rows_, false)) return;
    open_since_ = 0;
    column_ends_.clear();
  }

  void read_row(const Line& line) {
    const std::string_view text = line.text();
    const bool fits = column_ends_.size() >= 3 &&
                      text.size() >= (is_old_summary_ ? column_ends_.end()[-2] + 2 : column_ends_.back()) &&
                      text[column_ends_[0]] == ' ' && text[column_ends_[1]] == ' ';
    if (!fits) {
      if (text.starts_with("gpu__time_duration") || text.starts_with("Duration  ") ||
          text.starts_with("Duration\t")) {
        throw Error(
            "the row does not line up with its table; the file is truncated, or its spacing was changed");
      }
      // A section may hold nothing but advice.
      if (column_ends_.size() < 3 && !line.is_last()) open_since_ = 0;
      return;
    }
    const std::string_view name = trimmed(text.substr(0, column_ends_[0]));
    const std::string_view unit = trimmed(text.substr(column_ends_[0], column_ends_[1] - column_ends_[0]));
    if (name == "Metric Name" || contains(unit, " ")) return;
    // A summary has minimum, maximum and average.
    std::string_view value = trimmed(text.substr(column_ends_[1]));
    if (column_ends_.size() > 3) value = value.substr(value.rfind(' ') + 1);
    launches_.add_value(*launch_, name, unit, value, line);
    if (open_since_ == 0) open_since_ = line.number();
    has_rows_ = true;
  }

  NcuLaunches launches_;
  NcuLaunch* launch_ = nullptr;
  std::vector<std::size_t> column_ends_;
  std::size_t open_since_ = 0;  ///< The line that began a table which has not had its last ruler.
  bool has_rows_ = false;
  bool is_old_summary_ = false;
  bool lacks_outer_rulers_ = false;  ///< As on the raw page, where only the titles are underlined.
};

}  // namespace

Imported import_ncu_text(std::string_view text, const Progress& progress) {
  NcuTextReader reader;
  Line::for_each(text, progress, [&reader](Line& line) { reader.read(line); });
  return std::move(reader).finish();
}

}  // namespace truelap::importers
