#include "core/store/capture_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/model/error.h"
#include "core/store/chunked_tables.h"
#include "core/store/format_1.h"
#include "core/store/plain_tables.h"
#include "core/store/reading.h"

namespace truelap::store {
namespace {

constexpr std::int64_t application_id = 0x544C4150;  // "TLAP"
/// It changes only if an older reader would misread a file. A new table or column does not change it.
constexpr std::int64_t format_version = 2;
constexpr const char* newer_notice = "newer-capture";

struct OpenFile {
  Database database;
  const char* data_table = chunk_table;
  std::vector<RunRead> runs;
  Unread unread;
};

OpenFile open_capture(const std::filesystem::path& path) {
  OpenFile file{Database::open_untrusted(path)};
  if (file.database.integer("PRAGMA application_id") != application_id)
    throw Error("it is not a Truelap capture");
  const std::int64_t version = file.database.integer("PRAGMA user_version");
  if (version > format_version) {
    throw Error(
        fmt::format("it has format version {}, and this Truelap reads up to version {}; update Truelap",
                    version, format_version));
  }
  if (version < 1) throw Error("it is damaged (it has no format version)");
  if (version == 1) file.data_table = format_1_chunk_table;
  file.runs = version == 1 ? read_format_1(file.database) : read_plain_tables(file.database, file.unread);
  return file;
}

}  // namespace

void save_capture(const Capture& capture, const std::filesystem::path& path, const Progress& progress) {
  // Each of the many plain tables takes a page, and chunks are read fastest from large pages.
  constexpr std::size_t many_rows = 1'000'000, small_page = 1024, large_page = 16'384;
  std::vector<RunToWrite> runs;
  std::size_t rows = 0;
  for (const auto& run : capture.runs) {
    runs.push_back({*run, pack_stacks(*run)});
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
    read_chunked_tables(file.database, file.data_table, file.runs, file.unread, progress.part(0, 0.9));
    Capture capture;
    for (RunRead& run : file.runs) {
      unpack_stacks(run.stacks, run.trace);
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

TracePart load_part(const std::filesystem::path& path, std::size_t run, Interval interval) {
  TracePart part;
  read_naming_file(path, [&] {
    OpenFile file = open_capture(path);
    if (run >= file.runs.size()) throw Error(fmt::format("it has no run {}", run + 1));
    // Rows are in order of start, so a long one can reach past later chunks. Those between stay in.
    std::map<std::string, std::pair<std::uint32_t, std::uint32_t>> wanted;
    std::vector<ChunkEntry>& chunks = file.runs[run].chunks;
    for (const ChunkEntry& chunk : chunks) {
      if (chunk.start.value_or(earliest_time) > interval.end ||
          chunk.end.value_or(latest_time) < interval.start)
        continue;
      wanted.try_emplace(chunk.table, chunk.first_row, 0).first->second.second = chunk.first_row;
    }
    std::erase_if(chunks, [&wanted](const ChunkEntry& chunk) {
      const auto rows = wanted.find(chunk.table);
      return rows == wanted.end() || chunk.first_row < rows->second.first ||
             chunk.first_row > rows->second.second;
    });
    read_chunked_tables(file.database, file.data_table, std::span(file.runs).subspan(run, 1), file.unread,
                        {});
    unpack_stacks(file.runs[run].stacks, file.runs[run].trace);
    part.trace = std::move(file.runs[run].trace);
    for (const auto& [table, rows] : wanted) part.first_rows[table] = rows.first;
    return Capture{};
  });
  return part;
}

bool is_capture(std::string_view head) {
  constexpr std::size_t application_id_offset = 68;
  return head.starts_with(sqlite_signature) && head.size() > application_id_offset &&
         head.substr(application_id_offset).starts_with("TLAP");
}

}  // namespace truelap::store
