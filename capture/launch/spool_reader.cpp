#include "capture/launch/spool_reader.h"

#include <fmt/format.h>

#include "capture/launch/debug_builds.h"
#include "capture/launch/sources.h"
#include "capture/launch/spooled_process.h"
#include "core/model/text.h"

namespace truelap::launch {
namespace {

void add_process(SpooledProcess& process, TraceBuilder& builder, ModuleFiles& modules, EventId& next_event) {
  Trace& draft = builder.draft();
  const records::LogHeader& header = process.logs.front().header;
  process.id = builder.process(header.pid, draft.info.host);
  draft.processes[process.id].name = text_in(header.process_name);
  const SpooledProcess::Note* attached = process.latest(records::Topic::attached);
  if (attached && attached->value >= 0) draft.processes[process.id].rank = static_cast<int>(attached->value);
  add_host_rows(process, builder, modules, next_event);
  if (process.has_ranges) add_ranges(process, builder);
  add_samples(process, builder);
  add_gpu_rows(process, builder);
  if (process.latest(records::Topic::migrations_traced)) add_migrations(process, builder);
  if (process.has_stamps) add_event_stamps(process, draft);
  add_allocations(process, draft);
  add_losses(process, draft);
  if (const auto* blocking = process.latest(records::Topic::launch_blocking)) {
    std::erase_if(draft.info.environment,
                  [](const auto& one) { return one.first == "CUDA_LAUNCH_BLOCKING"; });
    draft.info.environment.emplace_back("CUDA_LAUNCH_BLOCKING", blocking->text);
  }
}

void add_run_limits(const records::Control& control, Trace& draft) {
  if (control.limit_reached) {
    draft.info.complete = false;
    draft.gaps.push_back({GapKind::lost, {time_in_run(control, control.until), latest_time}});
    add_notice(
        draft, "size-limit",
        fmt::format("Recording stopped after {}, when the spool reached its size limit. Raise --max-size, "
                    "or choose a stretch with --delay, --duration or --capture-range.",
                    format_duration(time_in_run(control, control.until).time_since_epoch())));
  }
  if (control.threads_without_log > 0) {
    draft.info.complete = false;
    draft.gaps.push_back({});
    add_notice(
        draft, "threads-missing",
        fmt::format("{} could not write to the spool. Free some space, or put it elsewhere with --spool.",
                    counted(control.threads_without_log, "thread", "threads")));
  }
}

}  // namespace

bool add_logs(const records::Control& control, std::span<const LogBytes> logs, ModuleFiles& modules,
              TraceBuilder& builder, Stretch wanted) {
  Trace& draft = builder.draft();
  std::map<std::pair<std::int64_t, std::int32_t>, SpooledProcess> processes;
  for (const LogBytes& bytes : logs) {
    if (std::optional<Log> log = parse_log(bytes)) {
      log->wanted = wanted;
      const auto place =
          processes.try_emplace({log->header.image, log->header.pid}, SpooledProcess{control}).first;
      place->second.logs.push_back(*log);
    } else if (bytes.head.find_first_not_of('\0') != std::string_view::npos) {  // Zeros: killed as it began.
      draft.info.complete = false;
      draft.gaps.push_back({});
      add_notice(draft, "spool-damaged",
                 "A file of the spool is damaged or from another version of Truelap.");
    }
  }

  bool any_cuda = false;
  std::size_t calls = 0;
  std::size_t operations = 0;
  for (auto& [key, process] : processes) {
    survey(process);
    any_cuda = any_cuda || process.latest(records::Topic::attached);
    calls += process.call_count;
    operations += process.operation_count;
  }
  // Packing takes time, which is not worth spending on a few hundred megabytes.
  if (constexpr std::size_t most_plain_rows = 8'000'000; calls + operations > most_plain_rows) {
    builder.pack_as_it_grows();
  } else {
    draft.calls.reserve(calls);
    draft.operations.reserve(operations);
  }

  EventId next_event = 0;
  bool any_range = false;
  bool all_outlived = !processes.empty();
  for (auto& [key, process] : processes) {
    any_range = any_range || process.latest(records::Topic::resumed);
    // Shells, launchers and compilers read clocks too, but have no GPU work to time.
    const bool matters =
        process.latest(records::Topic::attached) || process.call_count > 0 || process.damaged;
    if (!matters && any_cuda) continue;
    add_process(process, builder, modules, next_event);
    process.correlations = {};
    all_outlived = all_outlived && process.outlived_recording();
  }
  add_run_limits(control, draft);
  if (modules.reads_files()) {
    add_sources(draft);
    mark_debug_builds(draft);
  }

  const auto has_notice = [&draft](std::string_view id) {
    return std::any_of(draft.notices.begin(), draft.notices.end(),
                       [id](const Notice& n) { return n.id == id; });
  };
  // A wrapper may have put the driver on the library path.
  if (any_cuda) std::erase_if(draft.notices, [](const Notice& notice) { return notice.id == "no-driver"; });
  if (!any_cuda && !has_notice("no-driver") && !has_notice("stepped-aside") &&
      !has_notice("threads-missing")) {
    add_notice(
        draft, "no-cuda",
        "The program never started CUDA, so there is no GPU work to time. If it should have, check that it "
        "got that far, and that no wrapper (sudo, env -i, a container) cleared its environment.");
  } else if (any_cuda && calls == 0 && draft.info.complete &&
             (control.from != 0 || control.range != records::CaptureRange::whole)) {
    add_notice(
        draft, "nothing-in-range",
        control.keep > 0
            ? "No CUDA call began and returned in the last stretch, which is all that was kept. The "
              "program may be inside one, waiting for work that is still running."
        : control.range != records::CaptureRange::whole && !any_range
            ? "The range chosen with --capture-range never opened. An NVTX range's name must match exactly."
            : "The program made no CUDA call in the stretch chosen with --delay, "
              "--duration or --capture-range.");
  }
  return all_outlived;
}

}  // namespace truelap::launch
