#include "capture/launch/record_options.h"

#include <fmt/format.h>

#include <sstream>

#include "core/model/error.h"
#include "core/records/kernel_pattern.h"

namespace truelap::launch {
namespace {

std::vector<PlannedRun> sweep_runs(const RecordOptions& options) {
  if (options.sweep.empty()) return {{.command = options.command}};
  const std::size_t equals = options.sweep.find('=');
  const std::string name = options.sweep.substr(0, equals);
  const std::string placeholder = "{" + name + "}";
  const auto malformed = [&options] {
    return Error(fmt::format("--sweep takes a name and values, as in N=10,100,200, not {}", options.sweep));
  };
  if (equals == std::string::npos || name.empty()) throw malformed();

  std::vector<PlannedRun> runs;
  bool used = false;
  std::istringstream values(options.sweep.substr(equals + 1));
  for (std::string value; std::getline(values >> std::ws, value, ',');) {
    if (value.empty()) throw malformed();
    runs.push_back({.command = options.command, .sweep = SweepPoint{name, value}});
    for (std::string& argument : runs.back().command) {
      for (std::size_t at = 0; (at = argument.find(placeholder, at)) != std::string::npos;
           at += value.size()) {
        argument.replace(at, placeholder.size(), value);
        used = true;
      }
    }
  }
  if (runs.empty()) throw malformed();
  if (!used) throw Error(fmt::format("the command has no {} for --sweep to fill in", placeholder));
  return runs;
}

}  // namespace

std::vector<PlannedRun> plan_runs(const RecordOptions& options) {
  const std::vector<PlannedRun> points = sweep_runs(options);
  std::vector<PlannedRun> plan;
  for (int round = 0; round < std::max(options.runs, options.untraced_runs); ++round) {
    for (PlannedRun run : points) {
      run.kind = options.readings_only ? RunKind::readings_only : RunKind::traced;
      if (round < options.runs) plan.push_back(run);
      run.kind = RunKind::readings_only;
      if (round < options.untraced_runs) plan.push_back(run);
    }
  }
  if (options.counters.wanted) {
    const KernelPattern refused_now_if_malformed(options.counters.kernel);
    for (const PlannedRun& point : points) plan.push_back({RunKind::counters, point.command, point.sweep});
  }
  return plan;
}

}  // namespace truelap::launch
