#pragma once

// Nsight Systems and nvprof both keep CUPTI's activity records in SQLite, under nearly the same names.

#include <map>
#include <string>

#include "core/import/source_table.h"
#include "core/import/timeline_builder.h"

namespace truelap::importers {

class CuptiTables {
 public:
  /// Says where the work of a process runs. Both take Nsight Systems' globalPid, which is 0 for nvprof.
  struct Places {
    std::function<ProcessId(std::int64_t global_pid)> process;
    std::function<DeviceId(std::int64_t global_pid, std::int64_t cuda_device)> device;
  };

  CuptiTables(const store::Database& database, SourceStrings& strings, TimelineBuilder& builder,
              Places places)
      : database_(database), strings_(strings), builder_(builder), places_(std::move(places)) {}

  /// Declare these before reading operations.
  void set_context(ProcessId process, std::int64_t context, std::int64_t cuda_device,
                   std::int64_t legacy_stream);
  void set_stream_kind(ProcessId process, std::int64_t stream, StreamKind kind);

  void read_kernels(const std::string& table, const Progress& progress);
  /// Copies, memsets and whole graph launches.
  void read_other_operations(const Progress& progress);
  /// The streams and events of event records and waits.
  void read_arguments();

  /// Each string becomes a name once, however long it is and however many rows use it.
  NameId name(std::int64_t string);

 private:
  struct Context {
    std::int64_t cuda_device = 0;
    std::int64_t legacy_stream = -1;
  };
  struct Placed {
    ProcessId process;
    StreamId stream;
  };

  Placed place(std::int64_t global_pid, std::int64_t cuda_device, std::int64_t context, std::int64_t stream);
  void add_operation(const SourceTable& row, WorkId work);
  void note_missing(const SourceTable& rows, std::string_view table);

  const store::Database& database_;
  SourceStrings& strings_;
  TimelineBuilder& builder_;
  Places places_;
  std::map<std::pair<ProcessId, std::int64_t>, Context> contexts_;
  std::map<std::pair<ProcessId, std::int64_t>, StreamKind> stream_kinds_;
  IdCache<4, Placed> streams_;
  IdCache<1> names_;
};

}  // namespace truelap::importers
