#include "core/wording/experiments.h"

#include <fmt/format.h>

#include "core/analysis/work/card.h"
#include "core/model/text.h"
#include "core/report/counted_cache.h"

namespace truelap::wording {
namespace {

/// A change within the first share, or the second time, is none to speak of.
constexpr double least_share = 0.02;
constexpr Duration least_change = 1us;
/// One run a side has no interval, so it takes this many times as much.
constexpr int lone_run_factor = 10;

std::string signed_duration(double nanoseconds) {
  return (nanoseconds < 0 ? "-" : "+") + format_duration(statistics::nearest_duration(std::abs(nanoseconds)));
}

bool has_changed(const runs::Outcome& outcome) {
  const Duration change = std::chrono::abs(outcome.after - outcome.before);
  const int factor = outcome.change ? 1 : lone_run_factor;
  return (!outcome.change || outcome.change->excludes_zero() || outcome.is_far_apart) &&
         change > factor * least_change && change > factor * least_share * outcome.before;
}

bool is_side_effect(const runs::ExperimentResult& result, const runs::Outcome& outcome) {
  return result.experiment == Experiment::cold && outcome.after < outcome.before;
}

const Analysis& traced_run(const report::Report& report, const runs::ExperimentResult& result) {
  return report.runs[result.traced_run].analysis;
}

/// Nsight Compute flushes the caches before each pass.
std::string gap_to_profiler(const report::Report& report, const Analysis& traced,
                            const runs::Outcome& outcome) {
  const Stopwatch& stopwatch = traced.stopwatches[outcome.stopwatch];
  const std::pair<std::string, std::string> main = report::main_kernel_of(traced, stopwatch);
  for (const runs::ProfiledKernel& kernel : report.profiled) {
    if (kernel.name != main.first || kernel.shape != main.second || kernel.cause == runs::GapCause::none ||
        kernel.profiled <= kernel.traced || traced.readings[stopwatch.typical].own.kernels != 1)
      continue;
    const double share = 1.0 * ns(outcome.after - outcome.before) / ns(kernel.profiled - kernel.traced);
    return fmt::format(" That is {:.0f}% of the gap to {}, which has {}.", 100 * std::max(share, 0.0),
                       kernel.tool, format_duration(kernel.profiled));
  }
  return {};
}

}  // namespace

std::string_view title_of(Experiment experiment) {
  constexpr std::array titles{"As it is", "Without tracing", "With a wait before the start and the stop",
                              "With L2 emptied before the span",
                              "With the stream held until the span is queued"};
  return titles[static_cast<std::size_t>(experiment)];
}

std::string outcome_in_words(const report::Report& report, const runs::ExperimentResult& result,
                             const runs::Outcome& outcome) {
  const Analysis& traced = traced_run(report, result);
  const Stopwatch& stopwatch = traced.stopwatches[outcome.stopwatch];
  const bool differs = has_changed(outcome);
  std::string text = fmt::format(
      "{} reads {}, {} {}",
      stopwatch.lacks_lines() && !stopwatch.label.empty() ? stopwatch.label : stopwatch.place,
      format_duration(outcome.after), differs ? "not" : "against", format_duration(outcome.before));
  if (outcome.change && (!differs || outcome.change->excludes_zero()))
    text += fmt::format(" ({} to {})", signed_duration(outcome.change->low),
                        signed_duration(outcome.change->high));
  if (!differs) {
    return text + ": no clear change." +
           (result.experiment == Experiment::cold ? " L2 may still serve data that one span reads twice."
                                                  : "");
  }
  if (is_side_effect(result, outcome))
    return text +
           ". It is no slower cold: the emptying also hides the first launch's delay, and leaves nothing to "
           "write back.";
  text += ".";
  for (const auto& [before, after] : outcome.printed) {
    const bool is_first = &before == &outcome.printed.front().first;
    text +=
        fmt::format("{}\"{}\", not \"{}\"", is_first ? " The program then prints " : ", and ", after, before);
  }
  if (!outcome.printed.empty()) text += ".";
  return result.experiment == Experiment::cold ? text + gap_to_profiler(report, traced, outcome) : text;
}

std::string proof_in_words(const report::Report& report) {
  for (const runs::ExperimentResult& result : report.experiments) {
    if (!result.troubles.empty() && result.outcomes.empty())
      return "Not every experiment could be carried out.";
    for (const runs::Outcome& outcome : result.outcomes) {
      if (!has_changed(outcome) || is_side_effect(result, outcome) || !result.troubles.empty()) continue;
      if (!outcome.printed.empty()) {
        return fmt::format("{}, your program prints \"{}\", not \"{}\".", title_of(result.experiment),
                           outcome.printed.front().second, outcome.printed.front().first);
      }
      return fmt::format("{}, {} reads {}, not {}.", title_of(result.experiment),
                         traced_run(report, result).stopwatches[outcome.stopwatch].place,
                         format_duration(outcome.after), format_duration(outcome.before));
    }
  }
  const auto is_whole = [](const runs::ExperimentResult& one) {
    return one.troubles.empty() && one.failed_runs == 0;
  };
  const auto has_none = [](const runs::ExperimentResult& one) { return one.outcomes.empty(); };
  if (std::ranges::all_of(report.experiments, has_none)) {
    for (const report::RunReport& run : report.runs) {
      const RunInfo& info = run.trace().info;
      if (info.signal || info.exit_code.value_or(0) != 0)
        return fmt::format("Nothing could be verified: the program ended with {} {}.",
                           info.signal ? "signal" : "status",
                           info.signal.value_or(info.exit_code.value_or(0)));
    }
    return "Nothing could be verified: no stopwatch was found.";
  }
  if (report.experiments.size() == 1 && is_whole(report.experiments.front()))
    return "Tracing did not clearly change a reading, and no other experiment applies.";
  return std::ranges::all_of(report.experiments, is_whole) ? "No experiment clearly changed a reading."
                                                           : "Not every experiment could be carried out.";
}

std::string traffic_in_words(const report::Report& report, const Analysis& traced,
                             const Stopwatch& stopwatch) {
  const cycles::KernelCounts* counts = report::counts_of(traced, stopwatch, report.cycles);
  if (counts == nullptr || !counts->dram.bytes || !counts->l2.bytes) return {};
  const DeviceId device = device_of(*traced.trace, traced.readings[stopwatch.typical]);
  const std::optional<double> peak =
      device == no_id ? std::nullopt : work::card_of(traced.trace->devices[device]).memory_bytes_per_second;
  const std::string share = peak && counts->dram.bytes_per_second
                                ? fmt::format(", at {}% of its peak,",
                                              format_figure(100 * *counts->dram.bytes_per_second / *peak, 2))
                                : "";
  return fmt::format("{} moves {} through DRAM{} and {} through L2.", short_name(counts->name),
                     format_amount(*counts->dram.bytes, "B"), share, format_amount(*counts->l2.bytes, "B"));
}

}  // namespace truelap::wording
