// The output of `nsys export --type sqlite`. Times count from the start of the session.

#include <fmt/format.h>

#include <set>

#include "core/import/cuda_names.h"
#include "core/import/cupti_tables.h"
#include "core/import/text/strings.h"
#include "core/model/text.h"

namespace truelap::importers {
namespace {

// A global id holds a thread id in bits 0 to 23 and a process id in bits 24 to 47.
constexpr std::int64_t id_mask = 0xFF'FFFF;
constexpr std::int64_t pid_of(std::int64_t global_id) {
  return global_id >> 24 & id_mask;
}

class NsysImporter {
 public:
  explicit NsysImporter(const store::Database& database) : database_(database) {}

  Imported read(const Progress& progress) && {
    read_run_info();
    read_gpus();
    read_calls(progress.part(0, 0.3));
    read_streams();
    tables_.read_kernels("CUPTI_ACTIVITY_KIND_KERNEL", progress.part(0.3, 0.8));
    tables_.read_other_operations(progress.part(0.8, 0.85));
    tables_.read_arguments();
    read_ranges(progress.part(0.85, 0.9));
    read_overheads();
    read_names();
    read_output();
    read_diagnostics();
    if (strings_.missing() > 0)
      builder_.note("trimmed", fmt::format("The table StringIds lacks {}.",
                                           counted(strings_.missing(), "name", "names")));
    SourceTable start(database_, "TARGET_INFO_SESSION_START_TIME", {"utcEpochNs|"});
    return std::move(builder_).finish(start.next() && start[0] != 0 ? std::optional(start[0]) : std::nullopt);
  }

 private:
  ProcessId process(std::int64_t pid) { return builder_.process(pid, builder_.draft().info.host); }

  ThreadId thread(std::int64_t global_tid) {
    const auto [place, is_new] = threads_.try_emplace(global_tid);
    if (is_new) place->second = builder_.thread(process(pid_of(global_tid)), global_tid & id_mask);
    return place->second;
  }

  /// CUDA_VISIBLE_DEVICES gives each process its own numbers for the GPUs.
  DeviceId device(std::int64_t global_pid, std::int64_t cuda_device) {
    auto known = gpu_of_cuda_device_.find({pid_of(global_pid), cuda_device});
    if (known == gpu_of_cuda_device_.end()) known = gpu_of_cuda_device_.find({any_pid, cuda_device});
    const std::int64_t gpu = known == gpu_of_cuda_device_.end() ? cuda_device : known->second;
    const DeviceId id = builder_.device(gpu);
    if (const auto facts = gpus_.find(gpu); facts != gpus_.end())
      builder_.draft().devices[id] = gpus_.extract(facts).mapped();
    return id;
  }

  void read_run_info() {
    RunInfo& info = builder_.draft().info;
    std::map<std::int64_t, std::string> command;
    for (const char* table :
         {"META_DATA_EXPORT", "EXPORT_META_DATA", "META_DATA_CAPTURE", "TARGET_INFO_SYSTEM_ENV"}) {
      for (SourceTable row(database_, table, {"name|", "value|"}); row.next();) {
        const std::string_view name = row.text(0);
        const std::string_view value = row.text(1);
        if (name == "EXPORT_PRODUCT_VERSION") info.tool = fmt::format("Nsight Systems {}", value);
        if (name == "Hostname") info.host = value.substr(0, 255);
        if (name == "NvDriverVersion") info.driver_version = value;
        if (name == "PROCESS_0:WORKING_DIR") info.folder = value;
        if (name == "PROCESS_0:COMMAND") command[-1] = value;
        if (const auto index = leading_integer(after(name, "PROCESS_0:ARGUMENT_"))) command[*index] = value;
        if (const auto version = leading_integer(value); version && name == "CudaDriverVersion") {
          info.cuda_version = fmt::format("{}.{}", *version / 1000, *version % 1000 / 10);
        }
      }
    }
    for (auto& [index, word] : command) info.command.push_back(std::move(word));
  }

  void read_gpus() {
    for (const char* table : {"TARGET_INFO_GPU", "TARGET_INFO_CUDA_GPU"}) {
      SourceTable row(database_, table,
                      {"id|deviceId|gpuId|", "name|deviceName|", "uuid|", "smCount|numMultiprocessors|",
                       "clockRate|", "cuDevice|cudaId|"});
      while (row.next()) {
        if (row[3] <= 0) continue;  // Windows lists other makers' adapters too.
        Device gpu{static_cast<int>(row[0]), std::string(row.text(1)), std::string(row.text(2)),
                   static_cast<int>(row[3])};
        if (row[4] > 0) gpu.nominal_clock_hz = row[4];
        gpus_.try_emplace(row[0], std::move(gpu));
        if (!row.is_null(5)) gpu_of_cuda_device_.try_emplace({any_pid, row[5]}, row[0]);
      }
    }
    for (SourceTable row(database_, "TARGET_INFO_CUDA_DEVICE", {"pid|", "cudaId|", "gpuId|"}); row.next();) {
      if (!row.is_null(2)) gpu_of_cuda_device_[{row[0], row[1]}] = row[2];
    }
  }

  void read_streams() {
    for (const char* table : {"TARGET_INFO_CUDA_CONTEXT_INFO", "TARGET_INFO_CUDA_NULL_STREAM"}) {
      for (SourceTable row(database_, table,
                           {"processId|", "contextId|", "deviceId|", "nullStreamId|streamId|"});
           row.next();) {
        if (!row.is_null(0) && !row.is_null(3)) tables_.set_context(process(row[0]), row[1], row[2], row[3]);
      }
    }
    for (SourceTable row(database_, "TARGET_INFO_CUDA_STREAM", {"processId|", "streamId|", "flag|"});
         row.next();) {
      if (!row.is_null(0)) tables_.set_stream_kind(process(row[0]), row[1], stream_kind(row[2]));
    }
  }

  void read_calls(const Progress& progress) {
    IdCache<1, ApiId> apis;
    SourceTable row(database_, "CUPTI_ACTIVITY_KIND_RUNTIME",
                    {"start", "end", "globalTid|", "nameId", "returnValue|", "correlationId|"}, progress);
    builder_.reserve_calls(row.expected_rows());
    while (row.next()) {
      const ThreadId caller = thread(row[2]);
      const ApiId api = apis.get({row[3]}, [&] {
        return builder_.api(api_named(std::string_view(strings_[row[3]]).substr(0, 255)));
      });
      builder_.add_call({row[0], row[1]}, caller, api, row[4],
                        {builder_.draft().threads[caller].process, row.small(5)});
    }
  }

  void read_ranges(const Progress& progress) {
    constexpr std::int64_t mark = 34;
    constexpr std::int64_t push_pop_range = 59;
    constexpr std::int64_t start_end_range = 60;
    std::uint64_t unclosed = 0;
    SourceTable row(database_, "NVTX_EVENTS", {"start", "end", "eventType", "globalTid|", "text|", "textId|"},
                    progress);
    while (row.next()) {
      if (row[2] != mark && row[2] != push_pop_range && row[2] != start_end_range) continue;
      if (row[2] != mark && row.is_null(1)) {
        ++unclosed;
        continue;
      }
      const NameId name = row.is_null(5) ? builder_.name(row.text(4)) : tables_.name(row[5]);
      builder_.add_range({row[0], row[2] == mark ? row[0] : row[1]}, thread(row[3]), name);
    }
    if (unclosed > 0) {
      builder_.note("left-out", fmt::format("Not imported: {} with no end.",
                                            counted(unclosed, "NVTX range", "NVTX ranges")));
    }
  }

  void read_overheads() {
    IdCache<1, OverheadKind> kinds;
    for (const char* table : {"PROFILER_OVERHEAD", "CUPTI_ACTIVITY_KIND_OVERHEAD"}) {
      for (SourceTable row(database_, table, {"start|", "end|", "globalTid|", "nameId|"}); row.next();) {
        const auto known = threads_.find(row[2]);
        if (known == threads_.end() || row.is_null(3)) continue;
        builder_.add_overhead({row[0], row[1]}, known->second, kinds.get({row[3]}, [&] {
          const std::string name = lower_case(strings_.or_number(row[3]));
          if (contains(name, "loading") || contains(name, "jit")) return OverheadKind::setup;
          return contains(name, "command buffer full") ? OverheadKind::queue_full : OverheadKind::tracer;
        }));
      }
    }
  }

  void read_names() {
    constexpr std::size_t longest = 255;
    Trace& trace = builder_.draft();
    for (SourceTable row(database_, "ThreadNames", {"globalTid|", "nameId|"}); row.next();) {
      const auto known = threads_.find(row[0]);
      if (known != threads_.end() && !row.is_null(1))
        trace.threads[known->second].name = strings_.or_number(row[1]).substr(0, longest);
    }
    std::map<std::int64_t, Process*> by_pid;
    for (Process& known : trace.processes) by_pid[known.pid] = &known;
    for (SourceTable row(database_, "PROCESSES", {"pid|", "name|"}); row.next();) {
      if (const auto known = by_pid.find(row[0]); known != by_pid.end()) known->second->name = row.text(1);
    }
  }

  void read_output() {
    std::set<std::int64_t> seen;
    for (SourceTable row(database_, "ProcessStreams", {"filenameId|", "contentId|"}); row.next();) {
      if (row.is_null(0) || row.is_null(1) || !seen.insert(row[1]).second ||
          strings_.or_number(row[1]).empty())
        continue;
      const std::string_view file = strings_.or_number(row[0]);
      if (!file.ends_with("stdout.log") && !file.ends_with("stderr.log")) continue;
      builder_.draft().output.push_back(
          {Time{}, file.ends_with("stderr.log"), std::string(strings_.or_number(row[1]))});
    }
  }

  void read_diagnostics() {
    for (SourceTable row(database_, "DIAGNOSTIC_EVENT", {"text|"}); row.next();) {
      const std::string_view text = row.text(0);
      const bool is_loss = contains(text, "might have been collected") || contains(text, "dropped") ||
                           contains(text, "were lost");
      if (!is_loss || !(contains(text, "CUDA") || contains(text, "CUPTI"))) continue;
      builder_.draft().info.complete = false;
      return builder_.note("profiler-error", fmt::format("Nsight Systems reported: {:.300}", text));
    }
  }

  static constexpr std::int64_t any_pid = -1;

  const store::Database& database_;
  SourceStrings strings_{database_, "StringIds", "id"};
  TimelineBuilder builder_{"Nsight Systems", TimelineBuilder::Zero::start_of_run};
  CuptiTables tables_{
      database_,
      strings_,
      builder_,
      {[this](std::int64_t global_pid) { return process(pid_of(global_pid)); },
       [this](std::int64_t global_pid, std::int64_t number) { return device(global_pid, number); }}};
  std::unordered_map<std::int64_t, ThreadId> threads_;
  std::map<std::int64_t, Device> gpus_;
  std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> gpu_of_cuda_device_;
};

}  // namespace

Imported import_nsys_sqlite(const store::Database& database, const Progress& progress) {
  if (database.columns_of("StringIds").empty()) return nullptr;
  return NsysImporter(database).read(progress);
}

}  // namespace truelap::importers
