#include "core/store/plain_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/store/plain_rows.h"

namespace truelap::store {
namespace {

/// By table. `contents` lists itself, with the checksum of its other rows.
using Checksums = std::map<std::string, std::int64_t, std::less<>>;
constexpr const char* contents_table = "contents";

std::int64_t checksum_of(const Checksums& others) {
  CellChecksum checksum;
  for (const auto& [name, value] : others) checksum.add(Cell::Type::text, value, name);
  return checksum.value();
}

Error edited(std::string_view table) {
  return Error{fmt::format("it is damaged or was edited (the table {} does not match its checksum)", table)};
}

struct TableWriter {
  Database& database;
  const std::vector<RunToWrite>& runs;
  Checksums checksums;

  /// `list(run, add)` calls `add` with each of a run's rows.
  template <class Row, class List>
  void write(const char* name, List list) {
    std::optional<RowWriter> writer;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      list(runs[run], [&](const Row& row) {
        if (!writer) writer.emplace(database, name, columns_of<Row>());
        writer->write(run, row);
      });
    }
    if (writer) checksums[name] = writer->checksum();
  }

  template <class RowsOf>
  void operator()(const char* name, RowsOf rows_of) {
    using Row = typename std::remove_cvref_t<std::invoke_result_t<RowsOf, RunRead&>>::value_type;
    write<Row>(name, [&](const RunToWrite& run, auto add) { std::ranges::for_each(rows_of(run), add); });
  }

  template <class Owner, class Item>
  void operator()(const char* name, std::vector<Owner> Trace::*owners, std::vector<Item> Owner::*items) {
    write<Owned<Item>>(name, [&](const RunToWrite& run, auto add) {
      for (std::uint32_t id = 0; id < (run.trace.*owners).size(); ++id) {
        for (const Item& item : (run.trace.*owners)[id].*items) add({id, item});
      }
    });
  }
};

Checksums read_contents(const Database& database) {
  if (database.columns_of(contents_table).empty()) throw damaged_table(contents_table, "is missing");
  Checksums listed;
  for (Statement row = database.prepare("SELECT name, crc32 FROM contents NOT INDEXED"); row.step();)
    listed.emplace(row.text(0), row[1].integer());
  const auto own = listed.extract(contents_table);
  if (!own || own.mapped() != checksum_of(listed)) throw edited(contents_table);
  return listed;
}

}  // namespace

void write_plain_tables(Database& database, const std::vector<RunToWrite>& runs) {
  if (runs.size() > most_runs) throw Error(fmt::format("a capture holds at most {} runs", most_runs));
  TableWriter tables{database, runs};
  tables.write<RunRow>("runs", [](const RunToWrite& run, auto add) {
    const std::optional<SweepPoint>& sweep = run.trace.info.sweep;
    add(sweep ? RunRow{run.trace.info, sweep->name, sweep->value} : RunRow{run.trace.info});
  });
  for_each_plain_table(tables);
  tables.checksums.emplace(contents_table, checksum_of(tables.checksums));
  Statement insert = database.create_table(contents_table, std::array<std::string, 2>{"name", "crc32"});
  for (const auto& [name, value] : tables.checksums) insert.bind(name).bind(value).run();
}

std::vector<RunRead> read_plain_tables(const Database& database, Unread& unread) {
  Checksums listed = read_contents(database);
  std::vector<RunRead> runs;
  std::vector<Notice> removed;
  const auto open = [&](const char* name, const std::vector<std::string>& wanted, const auto& read) {
    const auto entry = listed.extract(name);
    if (!entry) return;
    if (std::ranges::count(optional_tables, name) > 0 && database.columns_of(name).empty()) {
      removed.push_back({"table-removed", fmt::format("The table {} was taken out of this capture.", name)});
      return;
    }
    CellChecksum checksum;
    RowReader reader(database, name, wanted, checksum);
    for (const std::string& column : reader.columns()) {
      checksum.add(column);
      if (std::ranges::count(wanted, column) == 0) unread.insert(fmt::format("{}.{}", name, column));
    }
    read(reader);
    if (checksum.value() != entry.mapped()) throw edited(name);
  };
  open("runs", columns_of<RunRow>(), [&runs](RowReader& reader) {
    RunRow row;
    for (std::size_t run = 0; reader.read(run, runs.size() + 1, row);) add_run(runs, row);
  });
  TableReader<decltype(open)> tables{runs, open};
  for_each_plain_table(tables);
  for (const auto& unknown : listed) unread.insert(unknown.first);
  for (RunRead& run : runs) run.trace.notices.insert(run.trace.notices.end(), removed.begin(), removed.end());
  return runs;
}

}  // namespace truelap::store
