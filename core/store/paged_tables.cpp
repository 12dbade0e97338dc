#include "core/store/paged_tables.h"

#include <fmt/format.h>

#include <map>

#include "core/model/error.h"
#include "core/store/capture_file.h"
#include "core/store/plain_rows.h"

namespace truelap::store {
namespace {

static_assert(chunk_rows == std::size_t{1} << usual_page_bits);

/// One table in a file.
template <class Rows>
struct StoredPages {
  const char* name;
  Rows Trace::*table;
  std::shared_ptr<const ChunkReader> reader;
  RowLimits limits;
  std::vector<std::vector<ChunkEntry>> chunks;  ///< By page.
  Pages pages;

  /// Sorts the chunks by page, and takes the pages' sizes and times from them.
  void list(std::vector<ChunkEntry>& all) {
    for (ChunkEntry& chunk : all) {
      if (chunk.table != name) continue;
      const std::size_t number = chunk.first_row / chunk_rows;
      if (number > chunks.size() || chunk.first_row % chunk_rows != 0)
        throw damaged_table(name, "has a hole");
      if (number == chunks.size()) add_page(chunk);
      if (chunk.shape.rows != pages.first_row(number + 1) - chunk.first_row)
        throw damaged_table(name, "has a wrong column");
      chunks[number].push_back(chunk);
    }
  }

  void add_page(const ChunkEntry& chunk) {
    const Interval extent{chunk.start.value_or(Time::min()), chunk.end.value_or(Time::max())};
    const Time before = pages.extents.empty() ? earliest_time : pages.extents.back().start;
    if (chunk.first_row != pages.rows || chunk.shape.rows - 1 >= chunk_rows ||
        pages.rows + chunk.shape.rows >= no_id)
      throw damaged_table(name, "has a hole");
    if (extent.start < before || extent.end < extent.start || extent.end > latest_time)
      throw damaged_table(name, "has a time that is out of range");
    pages.rows += chunk.shape.rows;
    pages.extents.push_back(extent);
    chunks.emplace_back();
  }

  Page read(std::size_t number, Unread& unread) const {
    RunRead part{.chunks = chunks[number]};
    read_chunked_tables(*reader, {&part, 1}, unread, {});
    const typename Rows::Plain& rows = (part.trace.*table).plain();
    validate(rows, limits);
    if (Rows::extent_of(rows) != pages.extents[number] ||
        (number + 1 < chunks.size() &&
         rows[rows.size() - 1].*Rows::sorted_by > pages.extents[number + 1].start))
      throw damaged_table(name, "has rows outside their chunk's time");
    return Rows::pack(rows);
  }
};

template <class Rows>
std::shared_ptr<StoredPages<Rows>> listed(const char* name, Rows Trace::*table,
                                          std::vector<ChunkEntry>& chunks, std::int64_t& room) {
  auto stored = std::make_shared<StoredPages<Rows>>(StoredPages<Rows>{name, table});
  stored->list(chunks);
  if ((room -= stored->pages.rows / bulk_rows_a_byte) < 0)
    throw Error("it is damaged (it claims more rows than it has room for)");
  return stored;
}

}  // namespace

std::vector<ChunkEntry> take_paged_chunks(RunRead& run) {
  const auto has = [&run](std::string_view table) {
    return std::ranges::count(run.chunks, table, &ChunkEntry::table) > 0;
  };
  // Format 1 does not say what time a chunk covers.
  const auto is_long = [&run](std::string_view table) {
    return std::ranges::any_of(run.chunks, [table](const ChunkEntry& chunk) {
      return chunk.table == table && chunk.start && chunk.first_row + chunk.shape.rows >= least_paged_rows;
    });
  };
  const std::map<std::string_view, bool> is_paged{{"calls", has("call_clusters")},
                                                  {"operations", has("operation_clusters")},
                                                  {"clock_reads", is_long("clock_reads")},
                                                  {"samples", is_long("samples")}};
  const auto taken = std::stable_partition(
      run.chunks.begin(), run.chunks.end(),
      [&](const ChunkEntry& chunk) { return !is_paged.contains(chunk.table) || !is_paged.at(chunk.table); });
  std::vector<ChunkEntry> chunks(taken, run.chunks.end());
  run.chunks.erase(taken, run.chunks.end());
  return chunks;
}

void open_paged_tables(RunRead& run, std::vector<ChunkEntry> chunks,
                       const std::shared_ptr<const ChunkReader>& reader, const std::string& file,
                       std::int64_t& room, Unread& unread) {
  const auto open = [&]<class Rows>(const std::shared_ptr<StoredPages<Rows>>& stored, auto... outline) {
    if (stored->chunks.empty()) return;
    stored->reader = reader;
    stored->limits = limits_of(run.trace);
    stored->read(0, unread);  // Which columns there are is known now, and not only when a page is needed.
    Rows& table = run.trace.*stored->table;
    std::shared_ptr<const Outline> kept;
    if constexpr (sizeof...(outline) > 0) {
      kept = std::make_shared<const Outline>(std::move(*outline)...);
      validate(*kept, keys_of(run.trace, table), stored->pages);
    }
    const auto read = [stored, file](std::size_t number) {
      try {
        Unread known_already;
        return stored->read(number, known_already);
      } catch (const Error& cause) {
        throw Error(fmt::format("cannot read {}: {}. If it has been written over, open it again.", file,
                                cause.what()));
      }
    };
    Pages pages = stored->pages;
    pages.source = std::make_shared<const PageSource>(pages.extents.size(), read, kept);
    table = Rows(std::move(pages));
  };
  open(listed("calls", &Trace::calls, chunks, room), &run.call_outline);
  open(listed("operations", &Trace::operations, chunks, room), &run.operation_outline);
  open(listed("clock_reads", &Trace::clock_reads, chunks, room));
  open(listed("samples", &Trace::samples, chunks, room));
}

}  // namespace truelap::store
