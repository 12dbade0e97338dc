#include "core/runs/condition_changes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

namespace truelap::runs {
namespace {

struct RunFact {
  const char* what;
  std::string (*of)(const Trace&);
};

constexpr std::array<RunFact, 8> run_facts{{
    {"GPU",
     [](const Trace& trace) {
       std::set<std::string> names;
       for (const Device& device : trace.devices) names.insert(device.name);
       return fmt::to_string(fmt::join(names, ", "));
     }},
    {"driver", [](const Trace& trace) { return trace.info.driver_version; }},
    {"CUDA", [](const Trace& trace) { return trace.info.cuda_version; }},
    {"host", [](const Trace& trace) { return trace.info.host; }},
    {"command", [](const Trace& trace) { return fmt::to_string(fmt::join(trace.info.command, " ")); }},
    {"environment",
     [](const Trace& trace) {
       std::set<std::string> settings;
       for (const auto& [name, value] : trace.info.environment)
         settings.insert(fmt::format("{}={}", name, value));
       return settings.empty() ? std::string("none") : fmt::to_string(fmt::join(settings, " "));
     }},
    {"recorded by",
     [](const Trace& trace) {
       return trace.info.tool + (trace.info.kind == RunKind::readings_only ? " (readings only)" : "");
     }},
    {"data", [](const Trace& trace) { return std::string(trace.info.synthetic ? "synthetic" : "real"); }},
}};

struct StateFact {
  const char* what;
  std::optional<double> work::GpuState::*field;
  double scale;
  const char* unit;
  double least_change;  ///< In that unit.
};

constexpr std::array<StateFact, 4> state_facts{{
    {"SM clock", &work::GpuState::sm_mhz, 1, " MHz", 15},
    {"memory clock", &work::GpuState::memory_mhz, 1, " MHz", 15},
    {"temperature", &work::GpuState::celsius, 1, " °C", 10},
    {"another process on the GPU", &work::GpuState::shared, 100, "% of the time", 5},
}};

std::string fact_of(const RunFact& fact, const Runs& runs, const std::vector<std::uint32_t>& chosen) {
  std::set<std::string> seen;
  for (const std::uint32_t run : chosen) {
    const std::string text = fact.of(*runs[run]->trace);
    seen.insert(text.empty() ? "unavailable" : text);
  }
  return fmt::to_string(fmt::join(seen, "; "));
}

std::string throttling_of(const work::GpuState& state) {
  return *state.throttle_reasons ? work::describe_throttling(*state.throttle_reasons) : "none";
}

}  // namespace

std::vector<ConditionChange> condition_changes(const Runs& a, const std::vector<std::uint32_t>& a_chosen,
                                               const Runs& b, const std::vector<std::uint32_t>& b_chosen,
                                               const std::vector<ComparedSubject>& subjects) {
  std::vector<ConditionChange> changes;
  for (const RunFact& fact : run_facts) {
    ConditionChange change{fact.what, fact_of(fact, a, a_chosen), fact_of(fact, b, b_chosen)};
    if (change.a != change.b) changes.push_back(std::move(change));
  }

  std::vector<work::GpuState> a_states;
  std::vector<work::GpuState> b_states;
  for (const ComparedSubject& row : subjects) {
    if (row.a.empty() || row.b.empty()) continue;
    a_states.push_back(mean_state(row.a));
    b_states.push_back(mean_state(row.b));
  }
  const work::GpuState of_a = mean_state(a_states);
  const work::GpuState of_b = mean_state(b_states);
  for (const StateFact& fact : state_facts) {
    const auto before = of_a.*fact.field;
    const auto after = of_b.*fact.field;
    const auto text = [&fact](std::optional<double> value) {
      return value ? fmt::format("{:.0f}{}", *value * fact.scale, fact.unit) : "unavailable";
    };
    const bool differs = before && after ? std::abs(*after - *before) * fact.scale >= fact.least_change
                                         : before.has_value() != after.has_value();
    if (differs) changes.push_back({fact.what, text(before), text(after)});
  }
  if (of_a.throttle_reasons && of_b.throttle_reasons && of_a.throttle_reasons != of_b.throttle_reasons) {
    changes.push_back({"throttling", throttling_of(of_a), throttling_of(of_b)});
  }
  return changes;
}

}  // namespace truelap::runs
