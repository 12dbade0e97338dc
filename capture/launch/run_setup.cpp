#include "capture/launch/run_setup.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <climits>

#include "capture/launch/cupti_choice.h"
#include "capture/launch/spooled_process.h"
#include "capture/launch/stamped_file.h"
#include "core/model/error.h"

namespace truelap::launch {
namespace {

template <std::size_t Size>
void set_field(char (&field)[Size], std::string_view text) {
  if (text.size() >= Size) throw Error(fmt::format("{} is longer than {} bytes", text, Size - 1));
  text.copy(field, text.size());
}

}  // namespace

Machine inspect_machine(const RecordOptions& options) {
  Machine machine;
  if (!std::filesystem::exists(machine.libraries / inject_library)) {
    throw Error(
        fmt::format("cannot record: {} is missing. Install the CUDA Toolkit (12 or later, with CUPTI) and "
                    "build Truelap again.",
                    (machine.libraries / inject_library).string()));
  }
  if (options.counters.wanted && !has_counters_library()) {
    throw Error("--counters needs Truelap built with the CUDA Toolkit 12.6 or later.");
  }
#ifdef __aarch64__
  // Unwinding from an arbitrary instruction now and then goes astray there, and crashes the program.
  if (options.sample_native) throw Error("--sample-native is for x86-64 only.");
#endif
  if (!options.cupti.empty()) {
    machine.cupti = std::filesystem::absolute(options.cupti);
  } else if (const auto found = find_cupti(machine.cuda_version.value_or(INT_MAX), options.command.front())) {
    machine.cupti = found->path;
  }
  return machine;
}

records::Control control_for(const RecordOptions& options, const PlannedRun& run, const Machine& machine) {
  records::Control control{.zero = spool_stamp(),
                           .byte_limit = options.max_bytes,
                           .trace_gpu = run.kind == RunKind::traced,
                           .graph_nodes = options.graph_nodes,
                           .event_timestamps = options.event_timestamps,
                           .prefer_loaded_cupti = options.cupti.empty()};
  const auto after = [&control](double seconds) {
    return control.zero + static_cast<std::int64_t>(seconds * 1e9);
  };
  if (options.delay_seconds > 0) control.from = after(options.delay_seconds);
  if (options.duration_seconds) control.until = after(options.delay_seconds + *options.duration_seconds);
  control.keep = static_cast<std::int64_t>(options.keep_seconds * 1e9);
  if (struct stat own{}; control.keep > 0 && stat(records::own_process_namespace, &own) == 0)
    control.process_namespace = own.st_ino;
  const std::string_view range = options.capture_range;
  if (range == "cudaProfilerApi") {
    control.range = records::CaptureRange::profiler_api;
  } else if (range.starts_with("nvtx:") && range != "nvtx:") {
    control.range = records::CaptureRange::nvtx;
    set_field(control.range_name, range.substr(5));
  } else if (!range.empty()) {
    throw Error(fmt::format("--capture-range takes cudaProfilerApi or nvtx:NAME, not {}", range));
  }
  set_field(control.cupti, machine.cupti);
  return control;
}

Trace start_of(const RecordOptions& options, const PlannedRun& run, const Machine& machine) {
  std::error_code is_removed;
  Trace start;
  start.info = {.kind = run.kind,
                .tool = "Truelap " TRUELAP_VERSION,
                .command = run.command,
                .folder = std::filesystem::current_path(is_removed),
                .host = host_name(),
                .environment = variables_to_store(machine.environment),
                .unix_ns_at_zero = ns(std::chrono::system_clock::now().time_since_epoch()),
                .sweep = run.sweep,
                .sought_subtractions = !options.no_python_patch,
                .experiment = run.experiment};
  if (const std::optional<int> version = machine.cuda_version) {
    start.info.cuda_version = fmt::format("{}.{}", *version / 1000, *version % 1000 / 10);
  } else {
    add_notice(
        start, "no-driver",
        "There is no NVIDIA driver here (libcuda.so.1 does not load), so nothing ran on a GPU. Install the "
        "driver, or record on a machine that has one; in a container, start it with access to the GPU.");
  }
  if (options.sample_native) {
    add_notice(start, "native-samples",
               "Threads were sampled by a signal, which ends sleeps and polls early. Time in those is too "
               "short here.");
  }
  if (options.step_aside) {
    add_notice(
        start, "stepped-aside",
        "As asked, Truelap left CUPTI to the program and recorded only host clocks and output. Open the "
        "other profiler's trace with `truelap import`.");
  }
  return start;
}

}  // namespace truelap::launch
