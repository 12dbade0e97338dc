#include "capture/launch/recording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>

#include <unistd.h>
#include <list>
#include "capture/launch/conditions.h"
#include "capture/launch/log_trimming.h"
#include "capture/launch/run_keeper.h"
#include "capture/launch/run_reader.h"
#include "capture/launch/run_setup.h"
#include "capture/launch/spooled_process.h"
#include "capture/launch/target.h"
#include "core/model/text.h"

namespace truelap::launch {
namespace {

std::string experiment_of(const PlannedRun& run) {
  static_assert(static_cast<int>(records::Intervention::hold) == static_cast<int>(Experiment::hold) &&
                records::starts_span == Fingerprint::starts && records::stops_span == Fingerprint::stops);
  std::string text = fmt::format("{:x} {:x}", static_cast<int>(run.experiment), ns(run.patience));
  for (const Fingerprint& target : run.targets) text += fmt::format(" {:x} {:x}", target.value, target.roles);
  return text;
}

Environment environment_for(const RecordOptions& options, const PlannedRun& run, const Machine& machine,
                            const RunSpool& spool) {
  Environment environment = machine.environment;
  if (run.kind == RunKind::counters) {
    inject_counters(environment, options.counters, spool.folder(), machine.cupti);
    return environment;
  }
  environment[records::spool_variable] = spool.folder();
  preload_clock_hooks(environment, machine.libraries);
  environment.erase(records::experiment_variable);
  if (run.experiment != Experiment::none) environment[records::experiment_variable] = experiment_of(run);
  if (options.no_python_patch) environment[records::no_patch_variable] = "1";
  if (options.sample_native) environment[records::native_sampling_variable] = "1";
  if (options.whole_graphs) environment[records::whole_graphs_variable] = "1";
  if (options.no_migrations) environment[records::no_migrations_variable] = "1";
  if (options.no_sampling) environment[records::no_sampling_variable] = "1";
  if (!options.step_aside) {
    environment["CUDA_INJECTION64_PATH"] = machine.libraries / inject_library;
    environment["NVTX_INJECTION64_PATH"] = machine.libraries / inject_library;
  }
  return environment;
}

/// A wrapper may leave the real program running in the background. It gets a second to start
/// CUDA, and one that has started it is waited for. Returns false if some of those still run.
bool wait_for_children(const RunSpool& spool, OutputRelay& output, SignalRelay& signals,
                       const RecordListener& listener) {
  const auto patience = std::chrono::steady_clock::now() + 1s;
  const auto in_time = [patience] { return std::chrono::steady_clock::now() < patience; };
  bool told = false;
  for (;;) {
    const std::vector<int> running = spool.running_cuda_processes();
    if (running.empty() && !output.is_open() && spool.running_processes().empty()) return true;
    if (!in_time() && (running.empty() || signals.stop_signal() != 0)) {
      // What is in the pipes was written before the end, however slowly our own output is read.
      for (int reads = 0; reads < 32 && output.pass_on(-1, 0);) ++reads;
      return running.empty();
    }
    if (!in_time() && !std::exchange(told, true)) {
      listener.wait(fmt::format("waiting for process {}, which still uses CUDA; Ctrl-C ends the recording",
                                fmt::join(running, ", ")));
    }
    output.pass_on(signals.wake_up(), 20);
    signals.clear_wake_up();
  }
}

Notice left_running(std::vector<std::string> names) {
  const std::size_t count = names.size();
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  names.resize(std::min<std::size_t>(names.size(), 5));
  return {"left-running",
          fmt::format(
              "The program left {} running ({}). Any GPU work that comes of that is not in the capture; to "
              "record it, wait for it before exiting.",
              counted(count, "process", "processes"), valid_utf8(fmt::format("{}", fmt::join(names, ", "))))};
}

/// The threads that work beside a running target.
class Attendants {
 public:
  Attendants(const RunSpool& spool, const records::Control& control, const Capture& earlier,
             ModuleFiles& modules, const RecordListener& listener) {
    const std::filesystem::path& folder = spool.folder();
    const auto start = [&](auto work) { threads_.emplace_back(work, listener.wait); };
    start([folder, keep = control.keep](const Repeater::Pause& pause) {
      sample_conditions(folder / conditions_name, keep, pause);
    });
    if (control.keep > 0) start([folder](const Repeater::Pause& pause) { keep_trimming(folder, pause); });
    if (!listener.stretch_ended ||
        (control.until == records::never && control.range == records::CaptureRange::whole))
      return;
    const auto save = [folder, earlier, &modules, &listener] {
      TraceBuilder builder;
      read_run_so_far(folder, modules, builder);
      Capture capture = earlier;
      capture.runs.push_back(std::move(builder).finish());
      listener.stretch_ended(capture);
      return std::ranges::count(capture.runs.back()->notices, unfinished_notice, &Notice::id) == 0;
    };
    start([folder, save](const Repeater::Pause& pause) { save_at_ends_of_stretches(folder, save, pause); });
  }

 private:
  std::list<Repeater> threads_;
};

}  // namespace

Planner planner_for(const RecordOptions& options) {
  return [options](const Recording& so_far) {
    return so_far.capture.runs.empty() ? plan_runs(options) : std::vector<PlannedRun>{};
  };
}

Recording record(const RecordOptions& options, const Planner& planner, Spool& spool, SignalRelay& signals,
                 const RecordListener& listener) {
  std::vector<PlannedRun> plan = planner({});
  const Machine machine = inspect_machine(options);
  if (options.keep_seconds > 0 && !can_trim_in(spool.path())) {
    throw Error(fmt::format(
        "--keep-last needs files with holes, which {} does not allow. Name a local folder with --spool.",
        spool.path().parent_path().string()));
  }
  ModuleFiles modules;
  Recording recording;
  const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  for (std::size_t number = 1; number <= plan.size(); ++number) {
    const PlannedRun run = plan[number - 1];
    if (input_start >= 0) lseek(STDIN_FILENO, input_start, SEEK_SET);  // Each run reads the same file.
    listener.step(fmt::format("run {} of {}", number, plan.size()));
    const records::Control control = control_for(options, run, machine);
    RunSpool run_spool(spool.path() / std::to_string(number), control, start_of(options, run, machine));
    if (number == 1) listener.step("spool " + spool.path().string());
    const auto keep = [&run_spool](bool is_stderr, std::string_view bytes) {
      run_spool.add_output(is_stderr, bytes);
    };
    OutputRelay output(options.keep_output ? OutputRelay::Keep(keep) : nullptr);
    const pid_t target = start_target(run.command, environment_for(options, run, machine, run_spool), output);
    spool.keep(true);
    int status = 0;
    std::vector<std::string> left;
    {
      std::optional<Attendants> attendants;
      if (run.kind != RunKind::counters)
        attendants.emplace(run_spool, control, recording.capture, modules, listener);
      status = wait_for_target(target, output, signals);
      const bool all_ended = wait_for_children(run_spool, output, signals, listener);
      if (all_ended) left = run_spool.running_processes();
      run_spool.end(status, !all_ended || signals.stop_signal() != 0);
    }
    if (output.write_error() != 0) recording.output_error = output.write_error();
    if (recording.status == 0)
      recording.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);

    listener.step("resolving symbols");
    TraceBuilder builder;
    read_run(run_spool.folder(), modules, builder);
    if (!left.empty()) builder.draft().notices.push_back(left_running(std::move(left)));
    recording.capture.runs.push_back(std::move(builder).finish());
    if (signals.stop_signal() != 0) break;
    if (number == plan.size()) std::ranges::move(planner(recording), std::back_inserter(plan));
  }
  return recording;
}

}  // namespace truelap::launch
