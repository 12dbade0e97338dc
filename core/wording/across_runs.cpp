#include "core/wording/across_runs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/model/text.h"

namespace truelap::wording {
namespace {

using runs::Cause;

std::string where_it_lies(const Cause& cause) {
  if (cause.kind == runs::SubjectKind::kernel) return "The kernel's own duration changed.";
  if (cause.locus == runs::Locus::unknown)
    return "The GPU work was not traced, so the difference has no ledger.";
  return fmt::format("{} ({}).",
                     cause.locus == runs::Locus::kernel ? "The GPU work itself changed"
                     : cause.locus == runs::Locus::around
                         ? "The GPU work took the same; the time around it changed"
                         : "Both the GPU work and the time around it changed",
                     describe_shifts(cause.terms));
}

const char* fix_for(Term term) {
  switch (term) {
    case Term::backlog: return "Wait for earlier work before starting the stopwatch.";
    case Term::foreign: return "Time the work while other threads and streams are idle.";
    case Term::setup: return "Run the work once before timing it.";
    case Term::allocation: return "Allocate and free outside the span.";
    default: return "Move the host work out of the span, or queue the GPU's work before it.";
  }
}

Told reason_for(const Cause& cause) {
  using enum Cause::Reason;
  switch (cause.reason) {
    case none: return {};
    case term: return {{}, fix_for(cause.terms.front().term)};
    case shared:
      return {" Another process was on the GPU in the slower runs, and not in the faster.",
              "Measure while nothing else uses the card; nvidia-smi lists what does."};
    case more_work:
      return {fmt::format(" The slower runs did more: {:.0f} operations a reading against {:.0f}.",
                          cause.slow, cause.fast)};
    case sm_clock:
    case memory_clock:
      return {fmt::format(" The {} clock was {:.0f} MHz in the slower runs and {:.0f} MHz in the faster{}.",
                          cause.reason == sm_clock ? "SM" : "memory", cause.slow, cause.fast,
                          cause.throttle_reasons == 0
                              ? ""
                              : " (throttled by " + work::describe_throttling(cause.throttle_reasons) + ")"),
              "Warm the GPU up first, or lock its clocks (nvidia-smi --lock-gpu-clocks) while you measure."};
    case unexplained: return {" Nothing recorded explains it: neither the clocks nor another process."};
    case unsampled: break;
  }
  return {" Nothing recorded explains it; the GPU's conditions are unavailable."};
}

std::string why_they_differ(const runs::ProfiledKernel& kernel) {
  using enum runs::GapCause;
  if (kernel.cause == none) return "They agree.";
  if (kernel.cause == other_gpu)
    return fmt::format("They ran on different GPUs: {} and {}.", kernel.traced_gpu, kernel.profiled_gpu);
  const char* const possible =
      kernel.tool != "Nsight Compute"
          ? "Possible causes: the two are separate runs, with other data or another load on the GPU."
          : "Possible causes: Nsight Compute flushes the caches before each pass (--cache-control none stops "
            "that), and serialises kernels, so each runs alone and from an idle GPU.";
  if (!kernel.traced_mhz || !kernel.profiled_mhz) {
    const std::string known =
        kernel.profiled_mhz
            ? fmt::format("It ran at {:.0f} MHz, but the traced run's SM clock is unavailable",
                          *kernel.profiled_mhz)
            : "Its SM clock is not in the file";
    return fmt::format("{}, so a different clock cannot be ruled out. {}", known, possible);
  }
  std::string clocks =
      fmt::format("Its SM clock was {:.0f} MHz against {:.0f} MHz", *kernel.profiled_mhz, *kernel.traced_mhz);
  if (kernel.cause == unknown)
    return fmt::format("{}, which does not account for the gap. {}", clocks, possible);
  clocks +=
      fmt::format(": the same cycles take {} at the traced clock", format_duration(kernel.at_traced_clock));
  if (kernel.cause == partly_clock) {
    return fmt::format("{}, which accounts for up to {:.0f}% of the gap. {}", clocks,
                       100 * kernel.clock_share, possible);
  }
  return clocks +
         (kernel.basis == Basis::measured
              ? ", which accounts for the gap. Pass --clock-control none to ncu to leave the clock alone."
              : ". That is more than the gap, as it is for a kernel that partly waits on memory.");
}

}  // namespace

Told tell(const Cause& cause) {
  const Told reason = reason_for(cause);
  return {where_it_lies(cause) + reason.message, reason.fix};
}

std::string summary_of(const runs::Repeated& repeated) {
  const auto& values = repeated.subject.values;
  std::string text =
      fmt::format("{} over {}", format_duration(repeated.typical), counted(values.size(), "run", "runs"));
  if (values.size() > 1) text += fmt::format(", ±{} between runs", format_duration(repeated.between));
  if (std::ranges::any_of(values, [](const runs::RunValue& value) { return value.count > 1; }))
    text += fmt::format(", ±{} within a run", format_duration(repeated.within));
  text += ".";
  if (!repeated.tracing) return text;
  const runs::TracingShift& tracing = *repeated.tracing;
  text += fmt::format(" Untraced it read {}: tracing moved it by {}",
                      format_duration(tracing.untraced_typical), format_shift(tracing.shift));
  if (!tracing.interval_ns) return text + ", which one run of each kind cannot tell from chance.";
  return text + fmt::format(" (95%: {} to {}){}",
                            format_shift(statistics::nearest_duration(tracing.interval_ns->low)),
                            format_shift(statistics::nearest_duration(tracing.interval_ns->high)),
                            tracing.interval_ns->excludes_zero() ? "." : ", which is within the noise.");
}

std::string summary_of(const runs::ProfiledKernel& kernel) {
  return fmt::format("Traced {}; {} {} ({:+.1f}%). {}", format_duration(kernel.traced), kernel.tool,
                     format_duration(kernel.profiled),
                     100.0 * ns(kernel.profiled - kernel.traced) / ns(std::max(kernel.traced, 1ns)),
                     why_they_differ(kernel));
}

std::string describe_runs(const std::vector<std::uint32_t>& runs) {
  constexpr std::size_t most_listed = 12;  // Half a line.
  std::vector<std::uint32_t> numbers;
  for (std::size_t i = 0; i < std::min(runs.size(), most_listed); ++i) numbers.push_back(runs[i] + 1);
  return fmt::format("{} {}{}", runs.size() == 1 ? "run" : "runs", fmt::join(numbers, ", "),
                     runs.size() > most_listed ? fmt::format(" and {} more", runs.size() - most_listed) : "");
}

std::string format_shift(Duration shift) {
  return (shift < 0ns ? "-" : "+") + format_duration(std::chrono::abs(shift));
}

std::string describe_shifts(const std::vector<runs::TermShift>& terms) {
  std::vector<std::string> parts;
  parts.reserve(terms.size());
  for (const runs::TermShift& shift : terms)
    parts.push_back(fmt::format("{} {}", name_of(shift.term), format_shift(shift.by)));
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace truelap::wording
