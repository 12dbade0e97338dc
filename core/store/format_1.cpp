// Format 1, as release 0.1.0 wrote it. Nothing here may follow the model as it grows.
#include "core/store/format_1.h"

#include "core/store/plain_rows.h"

namespace truelap::store {
namespace {

struct FixedColumn {
  const char* name;
  Coding coding;
  std::size_t width;
};

struct FixedTable {
  const char* name;
  std::vector<FixedColumn> columns;
};

constexpr std::size_t fixed_table_count = 8;
constexpr std::size_t fixed_chunk_rows = 65'536;

/// Chunks are numbered from 1 by run, then in this order, then by first row.
const std::array<FixedTable, fixed_table_count>& fixed_tables() {
  using enum Coding;
  // clang-format off
  static const std::array<FixedTable, fixed_table_count> tables{{
      {"calls", {{"start_ns", delta, 8}, {"end_ns", length, 8}, {"thread", plain, 4}, {"api", plain, 2},
                 {"result", plain, 2}, {"stream", plain, 4}, {"event", delta, 4}, {"site", plain, 4},
                 {"flags", plain, 1}}},
      {"operations", {{"start_ns", delta, 8}, {"end_ns", length, 8}, {"call", delta, 4}, {"stream", plain, 4},
                      {"work", plain, 4}}},
      {"elapsed_times", {{"call", delta, 4}, {"start_event", delta, 4}, {"stop_event", delta, 4},
                         {"bits", delta, 4}}},
      {"event_stamps", {{"call", delta, 4}, {"event", delta, 4}, {"time_ns", delta, 8}}},
      {"clock_reads", {{"time_ns", delta, 8}, {"value_ns", delta, 8}, {"thread", plain, 4}, {"clock", plain, 2},
                       {"site", plain, 4}, {"skipped", plain, 4}}},
      {"overheads", {{"start_ns", delta, 8}, {"end_ns", length, 8}, {"thread", plain, 4}, {"kind", plain, 1}}},
      {"ranges", {{"start_ns", delta, 8}, {"end_ns", length, 8}, {"thread", plain, 4}, {"name", plain, 4}}},
      {"conditions", {{"time_ns", delta, 8}, {"device", plain, 4}, {"sm_mhz", delta, 4}, {"memory_mhz", delta, 4},
                      {"throttle_reasons", plain, 4}, {"milliwatts", delta, 4}, {"celsius", delta, 4},
                      {"other_processes", plain, 4}}},
  }};
  // clang-format on
  return tables;
}

struct CountedRun {
  RunRow run;
  std::array<std::uint32_t, fixed_table_count> rows{};
};

void fields(CountedRun& counted, auto& field) {
  fields(counted.run, field);
  for (std::size_t table = 0; table < fixed_table_count; ++table)
    field(fixed_tables()[table].name, counted.rows[table]);
}

struct PlainFrame : Frame {};

void fields(PlainFrame& frame, auto& field) {
  field("kind", frame.kind)("function", frame.function)("file", frame.file)("line", frame.line);
  field("module", frame.module)("byte_offset", frame.offset);
}

struct PlainSite : Site {};

void fields(PlainSite& /*site*/, auto& /*field*/) {}

struct PlainLevel {
  SiteId site = 0;
  FrameId frame = 0;
};

void fields(PlainLevel& level, auto& field) {
  field("site", level.site)("frame", level.frame);
}

}  // namespace

std::vector<RunRead> read_format_1(const Database& database) {
  // One checksum runs over all the tables, in the order in which they are read here.
  CellChecksum checksum;
  std::vector<RunRead> runs;
  const auto open = [&](const char* name, const std::vector<std::string>& wanted, const auto& read) {
    checksum.add(name);
    RowReader reader(database, name, wanted, checksum);
    read(reader);
  };
  const auto each_row = [&]<class Row>(const char* name, Row row, const auto& take) {
    open(name, columns_of<Row>(), [&](RowReader& reader) {
      for (std::size_t run = 0; reader.read(run, runs.size(), row);) take(runs[run].trace, row);
    });
  };
  const auto list = [&]<class Row>(const char* name, std::vector<Row> Trace::*rows) {
    each_row(name, Row{}, [rows](Trace& trace, Row& row) { (trace.*rows).push_back(std::move(row)); });
  };

  std::int64_t next_chunk = 1;
  std::int64_t room = database.file_size();
  open("runs", columns_of<CountedRun>(), [&](RowReader& reader) {
    CountedRun row;
    for (std::size_t run = 0; reader.read(run, runs.size() + 1, row);) {
      add_run(runs, row.run);
      for (std::size_t table = 0; table < fixed_table_count; ++table) {
        const std::size_t rows = row.rows[table];
        if ((room -= rows) < 0) throw Error("it is damaged (it claims more rows than it has room for)");
        for (const FixedColumn& column : fixed_tables()[table].columns) {
          for (std::size_t first = 0; first < rows; first += fixed_chunk_rows) {
            runs.back().chunks.push_back(
                {fixed_tables()[table].name,
                 column.name,
                 static_cast<std::uint32_t>(first),
                 {},
                 {},
                 {next_chunk++, column.coding, column.width, std::min(fixed_chunk_rows, rows - first)}});
          }
        }
      }
    }
  });
  each_row("arguments", std::string(), [](Trace& trace, auto& row) { trace.info.command.push_back(row); });
  each_row("environment", std::pair<std::string, std::string>(),
           [](Trace& trace, auto& row) { trace.info.environment.push_back(row); });
  list("gaps", &Trace::gaps);
  list("notices", &Trace::notices);
  list("output", &Trace::output);
  list("processes", &Trace::processes);
  list("threads", &Trace::threads);
  list("devices", &Trace::devices);
  list("streams", &Trace::streams);
  list("names", &Trace::names);
  list("works", &Trace::works);
  list("apis", &Trace::apis);
  list("clocks", &Trace::clocks);
  each_row("frames", PlainFrame{}, [](Trace& trace, Frame& row) { trace.frames.push_back(std::move(row)); });
  each_row("sites", PlainSite{}, [](Trace& trace, Site& row) { trace.sites.push_back(row); });
  each_row("site_frames", PlainLevel{}, [](Trace& trace, PlainLevel row) {
    if (row.site >= trace.sites.size())
      throw damaged_table("site_frames", "refers to a row that is not there");
    trace.sites[row.site].frames.push_back(row.frame);
  });
  list("sources", &Trace::sources);
  list("summaries", &Trace::summaries);
  TableReader<decltype(open)>{runs, open}("metrics", &Trace::summaries, &KernelSummary::metrics);
  if (database.columns_of("checksum").empty() ||
      database.integer("SELECT crc32 FROM checksum") != checksum.value())
    throw Error("it is damaged or was edited (its tables do not match their checksum)");
  return runs;
}

}  // namespace truelap::store
