// The output of `nvprof -o`, also called .nvvp. It holds one process, and times count from the epoch.

#include <fmt/format.h>

#include <cstring>

#include "core/import/cuda_names.h"
#include "core/import/cupti_tables.h"
#include "core/import/text/strings.h"
#include "core/model/text.h"

namespace truelap::importers {
namespace {

class NvprofDatabaseImporter {
 public:
  explicit NvprofDatabaseImporter(const store::Database& database) : database_(database) {}

  Imported read(const Progress& progress) && {
    read_calls("CUPTI_ACTIVITY_KIND_RUNTIME", runtime_api, progress.part(0, 0.3));
    read_calls("CUPTI_ACTIVITY_KIND_DRIVER", driver_api, progress.part(0.3, 0.4));
    read_devices_and_streams();
    tables_.read_kernels("CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL", progress.part(0.4, 0.7));
    // nvprof fills this one instead when it runs kernels one at a time.
    tables_.read_kernels("CUPTI_ACTIVITY_KIND_KERNEL", progress.part(0.7, 0.8));
    tables_.read_other_operations(progress.part(0.8, 0.9));
    tables_.read_arguments();
    read_ranges();
    read_overheads();
    read_command();
    note_left_out("CUPTI_ACTIVITY_KIND_CDP_KERNEL", "kernels launched by other kernels");
    note_left_out("CUPTI_ACTIVITY_KIND_EVENT",
                  "event counts, which the file does not name; import nvprof's --csv log for them");
    note_left_out("CUPTI_ACTIVITY_KIND_METRIC",
                  "metrics, which the file does not name; import nvprof's --csv log for them");
    note_left_out("CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER", "unified memory faults and migrations");
    return std::move(builder_).finish(0);
  }

 private:
  /// Thread ids are the low half of a pthread_t, stored with or without a sign.
  ThreadId thread(std::uint32_t tid) { return builder_.thread(process_, tid); }

  /// The thread in a CUpti_ActivityObjectKindId: a process id and a thread id of four bytes each.
  std::optional<ThreadId> thread_of(SourceTable& row, int kind_column) {
    constexpr std::int64_t thread_object = 2;
    std::array<std::uint32_t, 2> ids{};
    const std::string_view bytes = row.text(kind_column + 1);
    if (row[kind_column] != thread_object || bytes.size() < sizeof ids) return std::nullopt;
    std::memcpy(ids.data(), bytes.data(), sizeof ids);
    return thread(ids[1]);
  }

  void read_calls(const char* table, Api (*api_of)(std::int64_t), const Progress& progress) {
    IdCache<1, ApiId> apis;
    SourceTable row(database_, table,
                    {"start", "end", "threadId", "cbid", "returnValue|", "correlationId", "processId|"},
                    progress);
    builder_.reserve_calls(row.expected_rows());
    while (row.next()) {
      const ApiId api = apis.get({row[3]}, [&] { return builder_.api(api_of(row[3])); });
      builder_.add_call({row[0], row[1]}, thread(row.small(2)), api, row[4], {process_, row.small(5)});
      builder_.draft().processes[process_].pid = row[6];
    }
  }

  void read_devices_and_streams() {
    for (SourceTable row(database_, "CUPTI_ACTIVITY_KIND_DEVICE",
                         {"id", "name", "numMultiprocessors|", "coreClockRate|"});
         row.next();) {
      Device device{.ordinal = static_cast<int>(row[0]), .name = strings_[row[1]].substr(0, 255)};
      if (row[2] > 0) device.sm_count = static_cast<int>(row[2]);
      if (row[3] > 0) device.nominal_clock_hz = std::int64_t{1000} * row.small(3);
      devices_[row[0]] = std::move(device);
    }
    for (SourceTable row(database_, "CUPTI_ACTIVITY_KIND_CONTEXT",
                         {"contextId", "deviceId", "nullStreamId|"});
         row.next();) {
      tables_.set_context(process_, row[0], row[1], row.is_null(2) ? -1 : row[2]);
    }
    for (SourceTable row(database_, "CUPTI_ACTIVITY_KIND_STREAM", {"streamId", "flag|"}); row.next();) {
      tables_.set_stream_kind(process_, row[0], stream_kind(row[1]));
    }
  }

  DeviceId device(std::int64_t number) {
    const DeviceId id = builder_.device(number);
    if (const auto facts = devices_.find(number); facts != devices_.end())
      builder_.draft().devices[id] = facts->second;
    return id;
  }

  /// A range is two markers with one id.
  void read_ranges() {
    constexpr std::int64_t instant = 1;
    constexpr std::int64_t start = 2;
    constexpr std::int64_t end = 4;
    struct Halves {
      std::optional<std::int64_t> start;
      std::optional<std::int64_t> end;
      ThreadId thread = 0;
      NameId name = 0;
    };
    std::unordered_map<std::int64_t, Halves> open;
    for (SourceTable row(database_, "CUPTI_ACTIVITY_KIND_MARKER",
                         {"flags", "timestamp", "id", "name", "objectKind", "objectId"});
         row.next();) {
      if ((row[0] & (instant | start | end)) == 0) continue;
      Halves& range = open[row[2]];
      if ((row[0] & (instant | end)) != 0) range.end = row[1];
      if ((row[0] & (instant | start)) != 0) {
        const std::optional<ThreadId> owner = thread_of(row, 4);
        range = {row[1], range.end, owner ? *owner : thread(0), tables_.name(row[3])};
      }
      if (!range.start || !range.end) continue;
      builder_.add_range({*range.start, *range.end}, range.thread, range.name);
      open.erase(row[2]);
    }
    if (!open.empty()) {
      builder_.note("left-out", fmt::format("Not imported: {} with no start or no end.",
                                            counted(open.size(), "NVTX range", "NVTX ranges")));
    }
  }

  void read_overheads() {
    constexpr std::int64_t driver_compiler = 1;
    for (SourceTable row(database_, "CUPTI_ACTIVITY_KIND_OVERHEAD",
                         {"start", "end", "overheadKind", "objectKind", "objectId"});
         row.next();) {
      if (const std::optional<ThreadId> owner = thread_of(row, 3)) {
        builder_.add_overhead({row[0], row[1]}, *owner,
                              row[2] == driver_compiler ? OverheadKind::setup : OverheadKind::tracer);
      }
    }
  }

  void read_command() {
    constexpr std::int64_t process_object = 1;
    for (SourceTable row(database_, "CUPTI_ACTIVITY_KIND_NAME", {"objectKind", "name"}); row.next();) {
      if (row[0] != process_object) continue;
      builder_.draft().info.command = split_words(strings_[row[1]]);
      return;
    }
  }

  void note_left_out(const char* table, std::string_view what) {
    if (SourceTable(database_, table, {"|"}).next())
      builder_.note("left-out", fmt::format("Not imported: {}.", what));
  }

  const store::Database& database_;
  SourceStrings strings_{database_, "StringTable", "_id_"};
  TimelineBuilder builder_{"nvprof", TimelineBuilder::Zero::long_ago};
  ProcessId process_ = builder_.process(0);
  CuptiTables tables_{database_,
                      strings_,
                      builder_,
                      {[this](std::int64_t) { return process_; },
                       [this](std::int64_t, std::int64_t number) { return device(number); }}};
  std::map<std::int64_t, Device> devices_;
};

}  // namespace

Imported import_nvprof_sqlite(const store::Database& database, const Progress& progress) {
  if (database.columns_of("StringTable").empty()) return nullptr;
  return NvprofDatabaseImporter(database).read(progress);
}

}  // namespace truelap::importers
