#include "core/import/open_file.h"

#include <fmt/format.h>

#include "core/import/importers.h"
#include "core/import/input_file.h"
#include "core/import/text/strings.h"
#include "core/model/error.h"
#include "core/store/capture_file.h"
#include "core/store/database.h"
#include "core/store/reading.h"

namespace truelap::importers {
namespace {

constexpr std::array database_importers{import_nsys_sqlite, import_nvprof_sqlite};

/// A few may be the program's own output in a log.
bool has_many_zeros(std::string_view text) {
  return std::ranges::count(text, '\0') > std::min<std::ptrdiff_t>(8, std::ssize(text) / 8);
}

constexpr std::string_view not_text =
    "binary, damaged, or has UTF-16 text with no byte-order mark at its start";

[[noreturn]] void refuse_format(std::string_view what) {
  throw Error(fmt::format(
      "it is {}. Truelap reads its own captures and the output of Nsight Systems (SQLite, stats), Nsight "
      "Compute (CSV, text), nvprof, and the profilers of PyTorch, JAX and TensorFlow",
      what));
}

Imported import_database(const std::filesystem::path& path, const Progress& progress) {
  for (const char* suffix : {"-wal", "-journal"}) {
    std::error_code absent;
    if (std::filesystem::file_size(path.string() + suffix, absent) > 0 && !absent) {
      throw Error(
          fmt::format("it has unfinished changes in its {} file; wait for the program that is writing it, or "
                      "open it once with sqlite3",
                      suffix));
    }
  }
  const store::Database database = store::Database::open_untrusted(path);
  for (const auto import : database_importers) {
    if (Imported trace = import(database, progress)) return trace;
  }
  refuse_format("an SQLite file with no profiler's tables");
}

/// A log may start with a bracket too, such as a shell prompt or the program's own JSON.
bool is_json(std::string_view head) {
  head = trimmed(head);
  if (contains(head, "\n==") || (!head.starts_with('{') && !head.starts_with('['))) return false;
  const std::string_view rest = trimmed(head.substr(1));
  return rest.empty() || contains("\"{}[]", rest.substr(0, 1));
}

Runs import_foreign(const std::filesystem::path& path, InputFile& file, const Progress& progress) {
  const std::string_view head = file.head();
  if (head.empty()) throw Error("it is empty");
  if (head.starts_with(store::sqlite_signature)) {
    if (file.is_gzipped()) throw Error("it is a gzipped SQLite file; unpack it with gunzip");
    return {import_database(path, progress)};
  }
  if (head.starts_with("NVIDIA Tegra Profiler Report")) return {import_nsys_report(path, progress)};
  if (head.starts_with(std::string_view("NVR\0", 4))) {
    throw Error(
        "it is an Nsight Compute report; run: ncu --import REPORT.ncu-rep --csv --page raw > report.csv");
  }
  if (has_many_zeros(head)) {
    if (path.extension() == ".nsys-rep" || path.extension() == ".qdrep")
      return {import_nsys_report(path, progress)};
    refuse_format(not_text);
  }
  if (is_json(head)) return {import_chrome_trace(file, path, progress)};
  const std::string text = file.read_text();
  if (has_many_zeros(text)) refuse_format(not_text);
  if (Imported trace = import_ncu_csv(text, progress)) return {trace};
  if (Runs runs = import_nvprof_log(text, progress); !runs.empty()) return runs;
  if (Imported trace = import_ncu_text(text, progress)) return {trace};
  if (Runs runs = import_nsys_stats(text, progress); !runs.empty()) return runs;
  if (contains(text, "\"traceEvents\""))
    throw Error("line 1: there is other text before the JSON; remove it");
  refuse_format("text with no profiler's table in it");
}

}  // namespace

Capture open_file(const std::filesystem::path& path, const Progress& progress) {
  Capture imported = store::read_naming_file(path, [&] {
    InputFile file(path);
    if (store::is_capture(file.head()) && !file.is_gzipped()) return Capture{};
    return Capture{import_foreign(path, file, progress)};
  });
  return imported.runs.empty() ? store::load_capture(path, progress) : imported;
}

}  // namespace truelap::importers
