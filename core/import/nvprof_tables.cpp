#include "core/import/nvprof_tables.h"

#include <fmt/format.h>

#include <set>
#include "core/import/importers.h"
#include "core/import/text/strings.h"
#include "core/model/error.h"

namespace truelap::importers {
namespace {

struct NvprofLayout {
  NvprofTable table;
  const char* key;    ///< A column that no other table has.
  const char* also;   ///< Another that it must have.
  const char* value;  ///< One that starts with a digit in each row.
};

constexpr NvprofLayout nvprof_layouts[] = {
    {NvprofTable::summary, "calls", "name", "time"},
    {NvprofTable::trace, "duration", "name", "start"},
    {NvprofTable::counter_summary, "invocations", "avg", "invocations"},
    {NvprofTable::counter_trace, "context", "kernel", "stream"},
};

class NvprofScanner {
 public:
  explicit NvprofScanner(const std::function<void(const NvprofRow&)>& read_row) : read_row_(read_row) {}

  void read(Line& line) {
    const std::string_view text = trimmed(line.text(), "\",;\t");
    if (text.empty()) return;
    if (text.starts_with("==") && contains(text, "== ")) return read_message(text);
    if (is_ignoring_ || (!is_digit(text[0]) && (start_table(line) || read_label(line.text())))) return;
    if (header_) return read_row(*header_, line);
    if (awaits_table_) logs.back().skipped.add(line);
  }

  std::vector<NvprofLog> logs = std::vector<NvprofLog>(1);

 private:
  void read_message(std::string_view line) {
    std::string_view message = trimmed(after(line, "== "));
    if (message.starts_with("Error") && logs.back().error.empty()) logs.back().error = message;
    const std::string_view command = message.starts_with("NVPROF is profiling")
                                         ? after(message, "command: ")
                                         : after(message, "Profiling application: ");
    if (!command.empty())
      read_command(leading_integer(line.substr(2)).value_or(0), command, message.starts_with("NVPROF"));
    if (message.starts_with("Device \"")) read_label(message);
    // A spreadsheet may have put more cells after a section's title.
    for (const std::string_view ending : {" result:", "API calls:"}) {
      if (contains(message, ending)) message = message.substr(0, message.find(ending) + ending.size());
    }
    if (!message.ends_with(':')) return;
    header_.reset();
    awaits_table_ = true;
    pid_ = leading_integer(line.substr(2)).value_or(0);
    group_ = message == "API calls:" ? "api calls" : "gpu activities";
    if (message == "Profiling result:") {
      ++result_;
      has_results_ = true;
      device_.clear();
    }
    // These sections list the same kernels again, range by range, or hold other things than kernels.
    const bool is_ours = message == "Profiling result:" || message == "API calls:" ||
                         message == "Event result:" || message == "Metric result:";
    is_ignoring_ = !is_ours && (message.ends_with("result:") || is_ignoring_);
  }

  /// nvprof names a process when it begins, and again above its results.
  void read_command(std::int64_t pid, std::string_view command, bool begins) {
    if (has_results_ && (begins || !begun_.contains(pid))) {
      require_few_runs(logs.size());
      logs.emplace_back();
      begun_.clear();
      has_results_ = is_ignoring_ = awaits_table_ = false;
      header_.reset();
    }
    begun_.insert(pid);
    if (logs.back().command.empty() || (!begins && !has_results_)) logs.back().command = split_words(command);
  }

  bool read_label(std::string_view line) {
    if (line.starts_with("Device \"")) {
      device_ = trimmed(after(line, "Device "), "\"");
    } else if (line.starts_with("Kernel: ")) {
      kernel_ = after(line, "Kernel: ");
    } else if (line.starts_with("Regs: ") || line.starts_with("SrcMemType: ")) {
      header_.reset();  // The legend.
      awaits_table_ = false;
    } else {
      return line.starts_with("No API activities") || line.starts_with("No kernels were");
    }
    return true;
  }

  bool start_table(const Line& line) {
    for (const NvprofLayout& layout : nvprof_layouts) {
      std::optional<Header> header = Header::of(line.text(), layout.key);
      if (!header || !header->has(layout.also) || !header->has(layout.value)) continue;
      if (header_ && header_->names() == header->names()) {  // A page break, or another device's table.
        has_rows_ = false;
        if (device_ != header_device_) header_line_ = line.number();
        header_device_ = device_;
        return true;
      }
      header_device_ = device_;
      header_ = std::move(header);
      layout_ = layout;
      header_line_ = line.number();
      units_.clear();
      has_rows_ = false;
      logs.back().has_tables = true;
      return true;
    }
    return false;
  }

  Cells cells_of(const Header& header, Line& line) const {
    if (header.separator() != Header::aligned) return line.record(header.separator());
    if (!header.has("type")) return aligned_cells(line.text(), header.names().size());
    // Only the first row of a group has a type, and "100.00%" may follow it after one space.
    const std::string_view text = line.text();
    const std::size_t colon = is_digit(text[0]) ? std::string_view::npos : text.find(':');
    Cells cells = aligned_cells(text.substr(colon + 1), header.names().size() - 1);
    cells.emplace(cells.begin(), colon == std::string_view::npos ? "" : text.substr(0, colon));
    return cells;
  }

  void read_row(const Header& header, Line& line) {
    const Cells cells = cells_of(header, line);
    if (is_blank(cells)) return;
    const auto has_digit = [](const std::string& cell) {
      return std::any_of(cell.begin(), cell.end(), is_digit);
    };
    if (!has_rows_ && cells.size() > 1 && std::none_of(cells.begin(), cells.end(), has_digit)) {
      units_ = cells;
      return;
    }
    const std::string_view value = header.cell(cells, layout_.value);
    const bool has_value = !value.empty() && (is_digit(value[0]) || value[0] == '.');
    const bool is_whole =
        cells.size() >= header.names().size() ||
        (cells.size() + 1 == header.names().size() && header.lacks(cells, "correlation id"));
    const bool is_cut = line.is_last() && (is_digit(line.text()[0]) || line.text()[0] == '"');
    if (!is_whole && ((has_value && cells.size() > header.names().size() / 2) || is_cut)) {
      throw Error(fmt::format("the row stops after {} of {} cells; the file is truncated or damaged",
                              cells.size(), header.names().size()));
    }
    const bool has_name = !header.cell(cells, "name").empty() || !header.cell(cells, "kernel").empty();
    if (is_whole && !has_value && has_name && header.separator() != Header::aligned) {
      throw Error(fmt::format("\"{:.60}\" in the column {} is not a number", value, layout_.value));
    }
    if (!is_whole || !has_value) return logs.back().skipped.add(line);
    if (header.has("name") && !has_name) throw Error("the row has no name; the file is truncated or damaged");
    if (std::any_of(cells.begin() + std::min(cells.size(), header.names().size()), cells.end(), has_digit)) {
      throw Error("the row has more cells than the header; are quotes missing round a name or number?");
    }
    has_rows_ = true;
    if (const std::string_view type = header.cell(cells, "type"); !type.empty()) group_ = lower_case(type);
    read_row_({layout_.table, header, header_line_, units_, cells, logs.size() - 1, result_, pid_, group_,
               device_, kernel_});
  }

  const std::function<void(const NvprofRow&)>& read_row_;
  std::optional<Header> header_;
  NvprofLayout layout_{};
  std::size_t header_line_ = 0;
  Cells units_;
  std::string header_device_;
  bool has_rows_ = false;
  bool is_ignoring_ = false;
  bool awaits_table_ = false;
  bool has_results_ = false;
  std::set<std::int64_t> begun_;
  std::size_t result_ = 0;
  std::int64_t pid_ = 0;
  std::string group_ = "gpu activities";
  std::string device_;
  std::string kernel_;
};

}  // namespace

std::vector<NvprofLog> read_nvprof_tables(std::string_view text, const Progress& progress,
                                          const std::function<void(const NvprofRow&)>& read_row) {
  NvprofScanner scanner(read_row);
  Line::for_each(text, progress, [&scanner](Line& line) { scanner.read(line); });
  return std::move(scanner.logs);
}

}  // namespace truelap::importers
