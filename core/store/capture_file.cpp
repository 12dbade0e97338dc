#include "core/store/capture_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/model/error.h"
#include "core/store/chunked_tables.h"
#include "core/store/format_1.h"
#include "core/store/paged_tables.h"
#include "core/store/plain_rows.h"
#include "core/store/plain_tables.h"
#include "core/store/reading.h"

namespace truelap::store {
namespace {

constexpr std::int64_t application_id = 0x544C4150;  // "TLAP"
/// It changes only if an older reader would misread a file. A new table or column does not change it.
constexpr std::int64_t format_version = 2;
constexpr const char* newer_notice = "newer-capture";

struct OpenFile {
  std::shared_ptr<ChunkReader> reader;
  std::vector<RunRead> runs;
  Unread unread;
};

OpenFile open_capture(const std::filesystem::path& path) {
  OpenFile file{std::make_shared<ChunkReader>(Database::open_untrusted(path))};
  const Database& database = file.reader->database;
  if (database.integer("PRAGMA application_id") != application_id) throw Error("it is not a Truelap capture");
  const std::int64_t version = database.integer("PRAGMA user_version");
  if (version > format_version) {
    throw Error(
        fmt::format("it has format version {}, and this Truelap reads up to version {}; update Truelap",
                    version, format_version));
  }
  if (version < 1) throw Error("it is damaged (it has no format version)");
  if (version == 1) file.reader->data_table = format_1_chunk_table;
  file.runs = version == 1 ? read_format_1(database) : read_plain_tables(database, file.unread);
  if (database.columns_of(file.reader->data_table).empty())
    throw damaged_table(file.reader->data_table, "is missing");
  return file;
}

void add_outlines(RunToWrite& run) {
  const auto add = [&run](const auto& rows, Outline& outline) {
    if (rows.size() >= least_paged_rows)
      outline = outline_of(rows, keys_of(run.trace, rows), usual_page_bits);
  };
  add(run.trace.calls, run.call_outline);
  add(run.trace.operations, run.operation_outline);
}

}  // namespace

void save_capture(const Capture& capture, const std::filesystem::path& path, const Progress& progress) {
  // Each of the many plain tables takes a page, and chunks are read fastest from large pages.
  constexpr std::size_t many_rows = 1'000'000, small_page = 1024, large_page = 16'384;
  std::vector<RunToWrite> runs;
  std::size_t rows = 0;
  for (const auto& run : capture.runs) {
    runs.push_back({*run, pack_stacks(*run)});
    add_outlines(runs.back());
    rows += run->calls.size() + run->operations.size();
  }
  write_database(path, [&](Database& database) {
    database.execute(
        fmt::format("PRAGMA page_size = {}; PRAGMA application_id = {}; PRAGMA user_version = {}",
                    rows < many_rows ? small_page : large_page, application_id, format_version));
    write_chunked_tables(database, runs, progress);
    write_plain_tables(database, runs);
  });
}

Capture load_capture(const std::filesystem::path& path, const Progress& progress) {
  return read_naming_file(path, [&] {
    OpenFile file = open_capture(path);
    std::vector<std::vector<ChunkEntry>> paged(file.runs.size());
    std::ranges::transform(file.runs, paged.begin(), take_paged_chunks);
    read_chunked_tables(*file.reader, file.runs, file.unread, progress.part(0, 0.9));
    std::int64_t room = file.reader->database.file_size();
    for (std::size_t at = 0; at < paged.size(); ++at) {
      unpack_stacks(file.runs[at].stacks, file.runs[at].trace);
      open_paged_tables(file.runs[at], std::move(paged[at]), file.reader, path.string(), room, file.unread);
    }
    Capture capture;
    for (RunRead& run : file.runs) {
      validate(run.trace);
      if (!file.unread.empty()) {
        run.trace.notices.push_back(
            {newer_notice,
             fmt::format("A newer Truelap stored more than this one reads ({}). Update Truelap to use it.",
                         fmt::join(file.unread, ", "))});
      }
      capture.runs.push_back(std::make_shared<const Trace>(std::move(run.trace)));
    }
    progress(1);
    return capture;
  });
}

Capture load_for_rewriting(const std::filesystem::path& path) {
  Capture capture = load_capture(path);
  if (std::ranges::any_of(capture.runs, [](const auto& run) {
        return std::ranges::count(run->notices, newer_notice, &Notice::id) > 0;
      })) {
    throw Error(
        fmt::format("cannot add to {}: a newer Truelap wrote it, and this one would drop a part. Update "
                    "Truelap, or write another file.",
                    path.string()));
  }
  return capture;
}

bool is_capture(std::string_view head) {
  constexpr std::size_t application_id_offset = 68;
  return head.starts_with(sqlite_signature) && head.size() > application_id_offset &&
         head.substr(application_id_offset).starts_with("TLAP");
}

}  // namespace truelap::store
