#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "capture/launch/counters.h"
#include "core/model/run_info.h"

namespace truelap::launch {

struct RecordOptions {
  std::vector<std::string> command;
  int runs = 1;
  int untraced_runs = 0;  ///< Further runs with readings only, in turn with the others.
  std::string sweep;      ///< "NAME=a,b,c"; {NAME} in the command takes each value.
  CounterOptions counters;
  bool readings_only = false;
  bool graph_nodes = false;
  bool whole_graphs = false;
  bool no_migrations = false;
  bool no_sampling = false;
  bool sample_native = false;
  bool no_python_patch = false;
  bool event_timestamps = false;
  bool step_aside = false;  ///< Leave CUPTI to the program, and record only host clocks and output.
  bool keep_output = true;
  double delay_seconds = 0;
  std::optional<double> duration_seconds;
  double keep_seconds = 0;    ///< Zero keeps all.
  std::string capture_range;  ///< "cudaProfilerApi" or "nvtx:NAME"; empty for the whole run.
  std::uint64_t max_bytes = std::uint64_t{4} << 30;  ///< Of each run's spool.
  std::filesystem::path cupti;                       ///< Empty to search for it.
};

struct PlannedRun {
  RunKind kind = RunKind::traced;
  std::vector<std::string> command;
  std::optional<SweepPoint> sweep;
  Experiment experiment = Experiment::none;
  std::vector<Fingerprint> targets;  ///< Where it intervenes.
  Duration patience{};               ///< After which it gives up a wait.
};

/// Repeats go round all sweep values and both kinds of run, so that drift affects them alike. Throws Error.
std::vector<PlannedRun> plan_runs(const RecordOptions& options);

}  // namespace truelap::launch
