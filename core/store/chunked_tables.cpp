#include "core/store/chunked_tables.h"

#include <fmt/format.h>

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "core/model/parallel.h"
#include "core/store/large_vector.h"
#include "core/store/plain_rows.h"

namespace truelap::store {
namespace {

template <class Row>
std::optional<Interval> time_of(const Trace& trace, const Row& row) {
  if constexpr (requires { row.interval(); }) {
    return row.interval();
  } else if constexpr (requires { row.time; }) {
    return Interval{row.time, row.time};
  } else if constexpr (requires { row.call; }) {
    return row.call < trace.calls.size() ? std::optional(trace.calls[row.call].interval()) : std::nullopt;
  } else {
    return std::nullopt;
  }
}

template <class Rows>
concept Paged = requires {
  typename Rows::Plain;
};

/// The entry of a chunk of these rows, but for its column.
template <class Rows>
ChunkEntry entry_for(const Trace& trace, const char* table, const Rows& rows, std::size_t first) {
  ChunkEntry entry{table};
  entry.shape.rows = std::min(chunk_rows, rows.size() - first);
  for (std::size_t row = first; row < first + entry.shape.rows; ++row) {
    const std::optional<Interval> time = time_of(trace, rows[row]);
    if (!time) continue;
    entry.start = std::min(entry.start.value_or(latest_time), time->start);
    entry.end = std::max(entry.end.value_or(earliest_time), time->end);
  }
  return entry;
}

/// Calls `use(plain rows, where among them)` for the chunk that starts at the row `first`.
template <class Rows, class Use>
void with_chunk(const Rows& rows, std::size_t first, Use use) {
  if constexpr (Paged<Rows>) {
    if (!rows.is_paged()) return use(rows.plain(), first);
    use(rows.slice(first, std::min<std::size_t>(first + chunk_rows, rows.size())), 0);
  } else {
    use(rows, first);
  }
}

template <class Rows>
auto& plain_rows_of(Rows& rows) {
  if constexpr (Paged<Rows>) {
    return rows.plain();
  } else {
    return rows;
  }
}

struct ColumnToRead {
  std::vector<const ChunkEntry*> chunks;        ///< In order, without holes.
  std::function<std::byte*(std::size_t)> grow;  ///< Resizes it, and returns its first value.
};

/// One column, or starts with their lengths: those are read together, while the starts are in the cache.
using ReadTask = std::vector<ColumnToRead>;

/// Matches a run's directory with the columns that this version knows.
class ReadPlanner {
 public:
  ReadPlanner(const RunRead& run, std::int64_t& room, std::vector<ReadTask>& tasks)
      : room_(room), tasks_(tasks) {
    for (const ChunkEntry& chunk : run.chunks) listed_[chunk.table][chunk.column].push_back(&chunk);
  }

  template <class Rows, auto... Members>
  void operator()(const char* table, Rows& rows, std::size_t rows_a_byte, Named<Members>... columns) {
    Columns& stored = listed_[table];
    if (stored.empty()) return;
    const std::vector<const ChunkEntry*> layout = stored.begin()->second;
    std::size_t count = 0;
    for (const ChunkEntry* chunk : layout) {
      if (chunk->first_row != layout.front()->first_row + count || chunk->shape.rows - 1 >= chunk_rows)
        throw damaged_table(table, "has a hole");
      count += chunk->shape.rows;
    }
    if ((room_ -= count / rows_a_byte) < 0 || count >= no_id)
      throw Error("it is damaged (it claims more rows than it has room for)");
    bool has_starts = false;
    (plan(table, stored, layout, count, columns.name, plain_rows_of(rows).template column<Members>(),
          typename Rows::Row{}.*Members, has_starts),
     ...);
  }

  void list_unknown(Unread& unread) const {
    for (const auto& [table, columns] : listed_) {
      for (const auto& column : columns) unread.insert(table + "." + column.first);
    }
  }

 private:
  using Columns = std::map<std::string, std::vector<const ChunkEntry*>>;

  template <class Value>
  void plan(const char* table, Columns& stored, const std::vector<const ChunkEntry*>& layout,
            std::size_t count, const char* name, std::vector<Value>& values, Value absent, bool& has_starts) {
    auto found = stored.extract(name);
    const bool follows_starts = std::exchange(has_starts, found && sizeof(Value) == sizeof(Time));
    if (!found) return values.assign(count, absent);
    const Coding coding = found.mapped().front()->shape.coding;
    const auto fits = [coding](const ChunkEntry* chunk, const ChunkEntry* model) {
      return chunk->first_row == model->first_row && chunk->shape.rows == model->shape.rows &&
             chunk->shape.width == sizeof(Value) && chunk->shape.coding == coding;
    };
    if (!std::ranges::equal(found.mapped(), layout, fits) || coding > Coding::length ||
        (coding == Coding::length && !(follows_starts && has_starts)))
      throw damaged_table(table, "has a wrong column");
    if (coding != Coding::length) tasks_.emplace_back();
    tasks_.back().push_back({std::move(found.mapped()), [&values, count](std::size_t size) {
                               reserve_large(values, count);
                               values.resize(size);
                               return reinterpret_cast<std::byte*>(values.data());
                             }});
  }

  std::map<std::string, Columns> listed_;
  std::int64_t& room_;
  std::vector<ReadTask>& tasks_;
};

}  // namespace

void write_chunked_tables(Database& database, std::vector<RunToWrite>& runs, const Progress& progress) {
  double total_rows = 0, done_rows = 0;
  for (const RunToWrite& run : runs)
    for_each_chunked_table(run, [&](const char*, const auto& rows, auto...) { total_rows += rows.size(); });
  Statement insert =
      database.create_table(chunk_table, std::array<std::string, 2>{"id INTEGER PRIMARY KEY", "data"});
  ChunkEncoder encoder;
  std::int64_t next_id = 1;
  for (RunToWrite& run : runs) {
    for_each_chunked_table(
        run, [&]<class Rows, auto... Members>(const char* table, const Rows& rows, std::size_t rows_a_byte,
                                              Named<Members>... columns) {
          static_assert(sizeof...(Members) == Rows::column_count, "Name every column in schema.h");
          for (std::size_t first = 0; first < rows.size(); first += chunk_rows) {
            progress(done_rows / total_rows);
            with_chunk(rows, first, [&](const auto& plain, std::size_t from) {
              ChunkEntry entry = entry_for(run.trace, table, plain, from);
              entry.first_row = static_cast<std::uint32_t>(first);
              const std::byte* before = nullptr;
              std::size_t owed = entry.shape.rows / rows_a_byte + 1;
              const auto write = [&](const auto& column, const auto& values) {
                entry.column = column.name;
                entry.shape = {next_id++, column.coding, sizeof values[0], entry.shape.rows};
                const auto* bytes = reinterpret_cast<const std::byte*>(values.data() + from);
                std::string chunk = encoder.encode(entry.shape, bytes, std::exchange(before, bytes));
                chunk.resize(std::max(chunk.size(), std::exchange(owed, 0)));
                insert.bind(entry.shape.id).bind_blob(chunk).run();
                run.chunks.push_back(entry);
              };
              (write(columns, plain.template column<Members>()), ...);
              done_rows += entry.shape.rows;
            });
          }
        });
  }
}

void read_chunked_tables(const ChunkReader& reader, std::span<RunRead> runs, Unread& unread,
                         const Progress& progress) {
  std::vector<ReadTask> tasks;
  std::int64_t room = reader.database.file_size();
  double total_bytes = 0;
  for (RunRead& run : runs) {
    ReadPlanner planner(run, room, tasks);
    for_each_chunked_table(run, std::ref(planner));
    planner.list_unknown(unread);
    for (const ChunkEntry& chunk : run.chunks) total_bytes += 1.0 * chunk.shape.rows * chunk.shape.width;
  }

  std::int64_t unread_bytes = reader.database.file_size();
  const auto fetch = [&](std::int64_t id, std::string& chunk) {
    const std::lock_guard lock(reader.mutex);
    Statement select =
        reader.database.prepare(fmt::format("SELECT data FROM {} WHERE rowid = ?", reader.data_table));
    if (!select.bind(id).step()) throw Error(fmt::format("it is damaged (chunk {} is missing)", id));
    chunk = select.text(0);
    // Twice what the widest column takes. Else the chunks of every page could be one huge cell.
    constexpr std::size_t largest_chunk = 16 * chunk_rows;
    if (chunk.size() > largest_chunk || (unread_bytes -= std::ssize(chunk)) < 0)
      throw Error("it is damaged (a table holds more than the file has room for)");
  };
  std::atomic<std::size_t> done_bytes = 0;
  const auto read = [&](std::size_t task, const Progress& report) {
    ChunkDecoder decoder;
    std::string chunk;
    for (std::size_t index = 0, row = 0; index < tasks[task].front().chunks.size(); ++index) {
      const std::byte* starts = nullptr;
      for (const ColumnToRead& column : tasks[task]) {
        const ChunkShape& shape = column.chunks[index]->shape;
        fetch(shape.id, chunk);
        std::byte* values = column.grow(row + shape.rows) + row * shape.width;
        decoder.decode(shape, chunk, values, starts);
        starts = values;
        report((done_bytes += shape.rows * shape.width) / total_bytes);
      }
      row += tasks[task].front().chunks[index]->shape.rows;
    }
  };
  constexpr double more_than_a_page = 64.0 * chunk_rows;
  if (total_bytes > more_than_a_page) return in_parallel(tasks.size(), progress, read);
  for (std::size_t task = 0; task < tasks.size(); ++task) read(task, progress);
}

}  // namespace truelap::store
