#pragma once

// What is known of a run apart from its timeline.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/model/entities.h"

namespace truelap {

enum class RunKind : std::uint8_t {
  traced,         ///< Recorded by Truelap, with operations.
  readings_only,  ///< Recorded with no GPU tracing: calls and readings, but no operations.
  counters,       ///< Recorded with hardware counters, which distort its readings.
  imported,       ///< Another profiler's timeline: no clock reads, and no values of event readings.
  summary,        ///< Another profiler's table: kernel summaries only.
  experiment,     ///< As `readings_only`, but changed on purpose.
};

constexpr bool is_untraced(RunKind kind) {
  return kind == RunKind::readings_only || kind == RunKind::experiment;
}

/// What `truelap verify` did to a run. `untraced` changes nothing, and is what the others are held against.
enum class Experiment : std::uint8_t { none, untraced, wait, cold, hold };

constexpr std::string_view name_of(Experiment experiment) {
  constexpr std::array names{"none", "untraced", "wait", "cold", "hold"};
  return names[static_cast<std::size_t>(experiment)];
}

constexpr std::string_view name_of(RunKind kind) {
  constexpr std::array names{"traced", "readings-only", "counters", "imported", "summary", "experiment"};
  return names[static_cast<std::size_t>(kind)];
}

struct SweepPoint {
  std::string name;
  std::string value;
  bool operator==(const SweepPoint&) const = default;
};

struct RunInfo {
  RunKind kind = RunKind::traced;
  std::string tool;        ///< What made it, such as "Truelap 0.1.0" or "Nsight Systems 2023.1".
  bool synthetic = false;  ///< Made up for a test or benchmark; every report and view says so.
  std::vector<std::string> command;
  std::string folder;
  std::string host;
  std::vector<std::pair<std::string, std::string>> environment;  ///< A listed few variables only.
  std::optional<std::int64_t> unix_ns_at_zero;                   ///< Wall-clock time at the trace's zero.
  std::string driver_version;
  std::string cuda_version;
  std::optional<int> exit_code;
  std::optional<int> signal;  ///< Set instead of `exit_code` if a signal ended the target.
  bool complete = true;       ///< False if the run was cut short, or if anything is missing from it.
  std::optional<SweepPoint> sweep;
  std::optional<int> cupti_version;  ///< As cuptiGetVersion gives it: 26 is 12.8, and 130000 is 13.0.
  bool sought_subtractions = false;  ///< The recorder looked for them.
  Experiment experiment = Experiment::none;
  bool operator==(const RunInfo&) const = default;
};

enum class GapKind : std::uint8_t {
  lost,    ///< Records from this time may be missing.
  paused,  ///< Recording was off, as asked.
};

/// A stretch of which the trace does not have everything.
struct Gap {
  GapKind kind = GapKind::lost;
  Interval interval{earliest_time, latest_time};
  ProcessId process = no_id;  ///< no_id: every process.
  std::uint64_t records = 0;  ///< How many were dropped, where that was counted.
  bool operator==(const Gap&) const = default;
};

/// Something that the user should know about how the run was recorded or imported.
struct Notice {
  std::string id;       ///< Stable, such as "no-cuda" or "target-crashed".
  std::string message;  ///< Whole sentences: what happened and what to do.
  bool operator==(const Notice&) const = default;
};

struct OutputChunk {
  Time time{};  ///< When it arrived, which buffering may put long after it was printed.
  bool is_stderr = false;
  std::string bytes;  ///< As written: not always UTF-8, and not always whole lines.
  bool operator==(const OutputChunk&) const = default;
};

struct Metric {
  std::string
      name;  ///< As its source spells it: "sm__cycles_elapsed.sum", "Elapsed Cycles", "elapsed_cycles_sm".
  std::string unit;  ///< With no prefix: "ns", "cycle", "Hz", "byte", "byte/s", "%", or empty.
  double value = 0;  ///< Per launch (the mean, if the summary is of several).
  bool operator==(const Metric&) const = default;
};

/// Launches of one kernel that have no place on a timeline: a row of a summary, or a profiled launch.
struct KernelSummary {
  WorkId work = 0;
  DeviceId device = no_id;
  std::uint64_t launches = 1;
  std::optional<Duration> total;
  std::vector<Metric> metrics;
  bool operator==(const KernelSummary&) const = default;
};

}  // namespace truelap
