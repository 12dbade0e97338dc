#include "core/import/ncu_launches.h"

#include <fmt/format.h>

#include "core/import/text/strings.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace truelap::importers {
namespace {

constexpr std::size_t most_ncu_values = 10'000'000;

bool is_missing_value(std::string_view text) {
  const std::string lower = lower_case(text);
  return lower.empty() || lower.ends_with("n/a") || lower.ends_with("nan") || lower == "no data";
}

std::uint32_t small_count(double value) {
  return value >= 0 && value <= INT32_MAX ? static_cast<std::uint32_t>(value) : 0;
}

/// Takes the facts of the launch and of its GPU from the metrics that state them.
void take_facts(const Metric& metric, Work& work, Device& device) {
  const std::string_view name = metric.name;
  for (const auto& [prefix, sizes] :
       {std::pair{"launch__grid_dim_", &work.grid}, {"launch__block_dim_", &work.block}}) {
    const std::string_view axis = name.starts_with(prefix) ? after(name, prefix) : "";
    if (axis == "x" || axis == "y" || axis == "z") (*sizes)[axis[0] - 'x'] = small_count(metric.value);
  }
  if (name == "launch__registers_per_thread" || name == "Registers Per Thread")
    work.registers = small_count(metric.value);
  const bool is_sm_count = name == "device__attribute_multiprocessor_count" ||
                           (!device.sm_count && (name == "# SMs" || name == "launch__sm_count"));
  if (small_count(metric.value) == 0) return;
  if (is_sm_count) device.sm_count = small_count(metric.value);
  if (name == "device__attribute_clock_rate")
    device.nominal_clock_hz = std::int64_t{1000} * small_count(metric.value);
}

}  // namespace

bool is_ncu_duration(std::string_view metric) {
  const std::string name = lower_case(metric);
  return name == "duration" || name == "gpu__time_duration" || name.starts_with("gpu__time_duration.");
}

bool NcuLaunches::read_message(std::string_view line) {
  line = trimmed(line, "\" ,;\t");
  if (line.starts_with("==ERROR==")) {
    if (first_error_.empty()) first_error_ = trimmed(after(line, "==ERROR=="));
  } else if (line.starts_with("==PROF== Profiling \"")) {
    ++announced_;
  } else if (line.starts_with("==PROF== Connected to process")) {
    const std::string_view path = after(line, "(");
    if (path.ends_with(')')) set_process(path.substr(0, path.size() - 1));
  } else if (!line.starts_with("==PROF==") && !line.starts_with("==WARNING==")) {
    return false;
  }
  has_messages_ = true;
  return true;
}

void NcuLaunches::set_process(std::string_view name) {
  std::vector<std::string>& command = builder_.draft().info.command;
  if (command.empty() && !name.empty()) command.emplace_back(name);
}

void NcuLaunches::add_value(NcuLaunch& launch, std::string_view name, std::string_view unit,
                            std::string_view text, const Line& line) {
  constexpr std::size_t longest_name = 256;
  if (name.size() > longest_name || unit.size() > longest_name)
    throw Error("a metric's name or unit is too long");
  // A raw page repeats some 170 constants of the GPU for each launch.
  if (name.starts_with("device__attribute_") && !name.ends_with("_display_name") &&
      !name.ends_with("_multiprocessor_count") && name != "device__attribute_clock_rate") {
    return;
  }
  if (++values_ > most_ncu_values) {
    throw Error("the file has over 10 million values, which is the limit; export fewer metrics or launches");
  }
  launch.values.push_back(
      {&*texts_.emplace(name).first, &*texts_.emplace(unit).first, std::string(text), line.number()});
}

void NcuLaunches::explain_no_results() const {
  if (!has_messages_) return;
  throw Error(fmt::format("it is a log of Nsight Compute with no results in it{}",
                          first_error_.empty()
                              ? " (a CSV header needs the columns ID and Kernel Name); if it saved a report, "
                                "run: ncu --import REPORT.ncu-rep --csv > report.csv"
                              : fmt::format(" (Nsight Compute said: {:.300})", first_error_)));
}

KernelSummary NcuLaunches::summary_of(const NcuLaunch& launch, const NumberReader& numbers) {
  std::vector<Device>& devices = builder_.draft().devices;
  KernelSummary summary{.device = devices_.emplace(launch.device, devices.size()).first->second,
                        .launches = launch.launches};
  if (summary.device == devices.size()) devices.push_back({.ordinal = launch.device});
  Work work{.name = builder_.name(launch.name), .grid = launch.grid, .block = launch.block};
  for (const NcuLaunch::Value& value : launch.values) {
    try {
      if (is_ncu_duration(*value.name) && !is_missing_value(value.text)) {
        const Duration each = numbers.duration(value.text, *value.unit);
        if (launch.launches > 0 && ns(each) > ns(latest_time) / static_cast<std::int64_t>(launch.launches)) {
          throw Error("the total time is too large");
        }
        if (!summary.total) summary.total = each * static_cast<std::int64_t>(launch.launches);
      }
      if (*value.name == "device__attribute_display_name") {
        devices[summary.device].name = value.text;
      } else if (std::optional<Metric> metric = numbers.metric(*value.name, value.text, *value.unit)) {
        take_facts(*metric, work, devices[summary.device]);
        summary.metrics.push_back(std::move(*metric));
      }
    } catch (const Error& cause) {
      throw Error(fmt::format("line {}: {}: {}", value.line, *value.name, cause.what()));
    }
  }
  summary.work = builder_.work(work);
  return summary;
}

Imported NcuLaunches::finish(std::optional<char> assumed_mark) && {
  NumberReader numbers(assumed_mark);
  for (const bool with_unit : {true, false}) {
    for (const NcuLaunch& launch : launches_) {
      for (const NcuLaunch::Value& value : launch.values) {
        // A value with no unit may be a list, such as "0,1", so it counts only if nothing else has.
        if (value.unit->empty() == with_unit || (!with_unit && numbers.knows_mark())) continue;
        try {
          numbers.observe(value.text);
        } catch (const Error& cause) {
          throw Error(fmt::format("line {}: {}", value.line, cause.what()));
        }
      }
    }
  }
  Trace& trace = builder_.draft();
  trace.info.kind = RunKind::summary;
  trace.info.tool = "Nsight Compute";
  std::uint64_t launches = 0;
  for (; !launches_.empty(); launches_.pop_front()) {
    trace.summaries.push_back(summary_of(launches_.front(), numbers));
    launches += trace.summaries.back().launches;
  }
  if (!first_error_.empty()) {
    trace.notices.push_back(
        {"profiler-error", fmt::format("Nsight Compute reported an error: {:.300}", first_error_)});
  }
  if (launches < announced_) {
    trace.info.complete = false;
    trace.notices.push_back(
        {"truncated", fmt::format("The log announces {} but has results for {}. It may be truncated.",
                                  counted(announced_, "launch", "launches"), launches)});
  }
  skipped.report(trace.notices);
  return std::move(builder_).finish();
}

}  // namespace truelap::importers
