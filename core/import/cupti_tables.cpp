#include "core/import/cupti_tables.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include "core/import/cuda_names.h"

namespace truelap::importers {
namespace {

/// CUPTI's "no such id" is 2^32 - 1, which nvprof stores as -1.
bool is_cupti_id(const SourceTable& row, int column) {
  return !row.is_null(column) && row.small(column) != UINT32_MAX;
}

}  // namespace

void CuptiTables::set_context(ProcessId process, std::int64_t context, std::int64_t cuda_device,
                              std::int64_t legacy_stream) {
  contexts_[{process, context}] = {cuda_device, legacy_stream};
  set_stream_kind(process, legacy_stream, StreamKind::legacy);
}

void CuptiTables::set_stream_kind(ProcessId process, std::int64_t stream, StreamKind kind) {
  StreamKind& known = stream_kinds_[{process, stream}];
  if (known != StreamKind::legacy) known = kind;
}

NameId CuptiTables::name(std::int64_t string) {
  return names_.get({string}, [&] { return builder_.name(strings_.or_number(string)); });
}

CuptiTables::Placed CuptiTables::place(std::int64_t global_pid, std::int64_t cuda_device,
                                       std::int64_t context, std::int64_t stream) {
  return streams_.get({global_pid, cuda_device, context, stream}, [&] {
    const ProcessId process = places_.process(global_pid);
    contexts_.try_emplace({process, context}, Context{cuda_device});
    return Placed{process,
                  builder_.stream({process, places_.device(global_pid, cuda_device),
                                   static_cast<std::uint32_t>(context), static_cast<std::uint64_t>(stream),
                                   stream_kinds_[{process, stream}]})};
  });
}

// Every table of operations is read with these seven columns first.
#define OPERATION_COLUMNS \
  "start", "end", "globalPid|", "deviceId|?", "contextId|?", "streamId|?", "correlationId|"

void CuptiTables::add_operation(const SourceTable& row, WorkId work) {
  const Placed placed = place(row[2], row[3], row[4], row[5]);
  builder_.add_operation({row[0], row[1]}, placed.stream, work, {placed.process, row.small(6)});
}

void CuptiTables::note_missing(const SourceTable& rows, std::string_view table) {
  if (rows.missing().empty() || rows.expected_rows() == 0) return;
  const bool has_streams = std::ranges::count(rows.missing(), "streamId") == 0;
  builder_.note("trimmed", fmt::format("The table {} has no {}.{}", table, fmt::join(rows.missing(), ", "),
                                       has_streams ? "" : " With no streams, no reading can be judged."));
  if (has_streams) return;
  builder_.draft().info.complete = false;
  builder_.draft().gaps.emplace_back();
}

void CuptiTables::read_kernels(const std::string& table, const Progress& progress) {
  SourceTable row(
      database_, table,
      {OPERATION_COLUMNS, "demangledName|name|shortName", "gridX|?", "gridY|?", "gridZ|?", "blockX|?",
       "blockY|?", "blockZ|?", "registersPerThread|", "staticSharedMemory|", "dynamicSharedMemory|"},
      progress);
  builder_.reserve_operations(row.expected_rows());
  note_missing(row, table);
  IdCache<10> works;
  while (row.next()) {
    IdCache<10>::Key cells;
    for (int cell = 0; cell < std::ssize(cells); ++cell) cells[cell] = row[7 + cell];
    add_operation(row, works.get(cells, [&] {
      return builder_.work({WorkKind::kernel,
                            name(cells[0]),
                            {row.small(8), row.small(9), row.small(10)},
                            {row.small(11), row.small(12), row.small(13)},
                            row.small(14),
                            std::uint64_t{row.small(15)} + row.small(16)});
    }));
  }
}

void CuptiTables::read_other_operations(const Progress& progress) {
  const auto read = [&](const char* table, WorkKind kind, const char* detail, double from, double to,
                        auto name_of) {
    IdCache<2> works;
    SourceTable row(database_, table, {OPERATION_COLUMNS, "bytes|", detail}, progress.part(from, to));
    note_missing(row, table);
    while (row.next()) {
      add_operation(row, works.get({row[7], row[8]}, [&] {
        return builder_.work({.kind = kind,
                              .name = builder_.name(name_of(row[8])),
                              .bytes = static_cast<std::uint64_t>(row[7])});
      }));
    }
  };
  const auto copy = [](std::int64_t kind) { return copy_name(kind); };
  read("CUPTI_ACTIVITY_KIND_MEMCPY", WorkKind::copy, "copyKind|", 0, 0.5, copy);
  read("CUPTI_ACTIVITY_KIND_MEMCPY2", WorkKind::copy, "copyKind|", 0.5, 0.6, copy);
  read("CUPTI_ACTIVITY_KIND_MEMSET", WorkKind::memset, "|", 0.6, 0.8, [](std::int64_t) { return "Memset"; });
  read("CUPTI_ACTIVITY_KIND_GRAPH_TRACE", WorkKind::graph, "graphId|", 0.8, 1,
       [](std::int64_t graph) { return fmt::format("Graph {}", graph); });
}

#undef OPERATION_COLUMNS

void CuptiTables::read_arguments() {
  // The numbers for the types of wait changed between versions; the call's name tells the type anyway.
  for (const char* table : {"CUPTI_ACTIVITY_KIND_CUDA_EVENT", "CUPTI_ACTIVITY_KIND_SYNCHRONIZATION"}) {
    SourceTable row(database_, table,
                    {"globalPid|", "deviceId|", "contextId|", "streamId|", "correlationId|",
                     "eventId|cudaEventId|", "timestamp|"});
    while (row.next()) {
      const ProcessId process = places_.process(row[0]);
      const auto known = contexts_.find({process, row[2]});
      const Context context = known == contexts_.end() ? Context{row[1]} : known->second;
      const EventId event = is_cupti_id(row, 5) ? builder_.event(process, row[5]) : no_id;
      const std::int64_t number = is_cupti_id(row, 3) ? row[3] : context.legacy_stream;
      const StreamId stream = number < 0 ? no_id : place(row[0], context.cuda_device, row[2], number).stream;
      builder_.add_arguments({process, row.small(4)}, stream, event, row[6]);
    }
  }
}

}  // namespace truelap::importers
