#include "core/wording/profile.h"

#include <fmt/format.h>

#include <cmath>

#include "core/model/text.h"

namespace truelap::wording {
namespace {

/// It shares a line with a time, a place and a reason.
constexpr std::size_t longest_quote = 60;
/// Slow steps that cost the GPU fewer points of its share are left out of the headline.
constexpr double least_points_lost = 5;

std::string about(double count, std::string_view one, std::string_view many) {
  return std::llround(count) < 1 ? fmt::format("occasional {}", many)
                                 : counted(std::llround(count), one, many);
}

std::string ordinal(std::size_t number) {
  constexpr std::array endings{"th", "st", "nd", "rd"};
  return fmt::format("{}{}", number,
                     endings[number % 10 < endings.size() && number % 100 / 10 != 1 ? number % 10 : 0]);
}

std::string further_in(const blame::Charge& charge) {
  std::string text =
      charge.library.empty() || charge.cause == blame::Cause::loader ? "" : " in " + charge.library;
  if (charge.library_line && !text.empty() && !charge.library.ends_with("." + charge.library_line->function))
    text += fmt::format(" ({}, {})", charge.library_line->function, charge.library_line->text());
  return charge.inner.at ? text + ", most of all at " + quote_of(charge.inner) : text;
}

std::string main_charge_in_words(const blame::Charge& charge, Duration most) {
  const char* preposition = charge.line.after ? ", " : ", at ";
  return fmt::format("For {} of that{}, {}.", format_duration(std::min(charge.idle, most)),
                     charge.line.at ? preposition + quote_of(charge.line) : "", reason_of(charge, false));
}

std::string part_covered_in_words(const blame::Profile& profile) {
  if (!profile.work_goes_on_until) return {};
  return fmt::format(" This covers only the first {} of {}; a chosen range reaches the rest.",
                     format_duration(profile.interval.end.time_since_epoch()),
                     format_duration(profile.work_goes_on_until->time_since_epoch()));
}

}  // namespace

std::string place_of(const blame::Citation& citation) {
  if (!citation.at) return {};
  return citation.after ? fmt::format("between {} and {}", citation.after->text(), citation.at->text())
                        : citation.at->text();
}

std::string quote_of(const blame::Citation& citation) {
  if (citation.source.empty() && citation.at && citation.at->line != 0 && !citation.after)
    return fmt::format("{} in {}", place_of(citation), citation.at->function);
  return citation.source.empty()
             ? place_of(citation)
             : fmt::format("{} `{}`", place_of(citation), shortened(citation.source, longest_quote));
}

std::string label_of(const blame::Citation& citation) {
  return citation.source.empty() ? quote_of(citation)
                                 : place_of(citation) + "  " + shortened(citation.source, longest_quote);
}

std::string name_of_process(const Trace& trace, ProcessId process) {
  const Process& one = trace.processes[process];
  return one.rank ? fmt::format("rank {}", *one.rank) : fmt::format("process {}", one.pid);
}

std::string headline_of(const blame::Profile& profile) {
  const blame::Breakdown& typical = profile.typical;
  const std::string span =
      profile.steps > 0
          ? fmt::format("Step: {} x{}.", format_duration(typical.length), grouped(profile.steps))
          : fmt::format("From {} to {}: {}.", format_duration(profile.interval.start.time_since_epoch()),
                        format_duration(profile.interval.end.time_since_epoch()),
                        format_duration(typical.length));
  const auto is_much = [&profile](Duration part) {
    return 100.0 * ns(part) / ns(std::max(1ns, profile.interval.length())) >= least_points_lost;
  };
  std::string verdict;
  if (100 * (profile.busy_share() - profile.busy_share(true)) >= least_points_lost) {
    verdict = fmt::format(", but for {:.0f}% with the slow steps", 100 * profile.busy_share(true));
  } else if (profile.is_busy() && profile.is_busy(true) && !is_much(profile.paused + profile.earlier_work)) {
    verdict = ", so the host does not hold it up";
    if (profile.outside) verdict += ". Most of the run lies outside these steps";
  }
  const bool is_part = 100 * typical.unrecorded >= typical.length;
  std::string text = span;
  if (100 * (typical.length - typical.unrecorded) >= typical.length)
    text += fmt::format(" The GPU works for {:.0f}% of {}{}.", 100 * profile.busy_share(),
                        is_part ? "its recorded part" : "it", verdict);
  // Recorded work may fill a pause.
  if (is_much(profile.paused) && (is_part || profile.steps > 0))
    text += fmt::format(" Recording was off for {} of {}, which is not judged.",
                        format_duration(profile.paused), format_duration(profile.interval.length()));
  if (is_much(profile.earlier_work))
    text +=
        fmt::format(" For {}, the GPU seems to run work from while recording was off, which is not judged.",
                    format_duration(profile.earlier_work));
  return text + part_covered_in_words(profile);
}

std::string headline_of(const Trace& trace, const blame::RunProfile& run) {
  if (run.processes.size() == 1) return headline_of(run.processes.front());
  return fmt::format("Of {} processes, {} is the least busy. {}", run.processes.size(),
                     name_of_process(trace, run.least_busy().process), headline_of(run.least_busy()));
}

std::string left_out_in_words(const blame::Profile& profile) {
  if (!profile.outside) {
    return profile.warm_up_steps == 0
               ? ""
               : fmt::format("Left out: {} of warm-up, in {}.", format_duration(profile.warm_up),
                             counted(profile.warm_up_steps, "step", "steps"));
  }
  const blame::Breakdown& rest = *profile.outside;
  std::string opening = fmt::format("Left out: {} of warm-up and other work, in which the GPU works for {}.",
                                    format_duration(rest.length), format_duration(rest.busy + rest.queued));
  if (rest.charges.empty()) return opening;
  return opening + " " + main_charge_in_words(rest.charges.front(), rest.length);
}

std::string reason_of(const blame::Charge& charge, bool is_step) {
  const std::string each = is_step && std::llround(charge.calls) > 0 ? " a step" : "";
  switch (charge.cause) {
    case blame::Cause::launches:
      return fmt::format(
          "launch-bound: the host takes longer to make {}{} than the GPU to run them{}",
          std::llround(charge.calls) < 1 ? "its launches" : about(charge.calls, "launch", "launches"), each,
          charge.line.at ? ", most of all here" : "");
    case blame::Cause::wait:
      return fmt::format("{}{} {} the queue",
                         charge.is_hidden ? about(charge.calls, "hidden wait", "hidden waits")
                                          : about(charge.calls, "wait", "waits"),
                         each, std::llround(charge.calls) == 1 ? "drains" : "drain");
    case blame::Cause::loader:
      if (charge.inner.at) return "the DataLoader builds the batch on this thread" + further_in(charge);
      return charge.is_running == false
                 ? "the thread is blocked on the DataLoader's workers"
                 : "the DataLoader builds or unpacks the batch on this thread" + further_in(charge);
    case blame::Cause::collective: return "the thread waits for the other ranks" + further_in(charge);
    case blame::Cause::blocked:
      return "the thread is blocked" + further_in(charge) +
             (charge.may_await_gil ? ", perhaps on the GIL" : "");
    case blame::Cause::gc: return "Python's garbage collector runs";
    case blame::Cause::pageable_copy:
      return fmt::format("{}{} {} {:.3g} MB through pageable memory while no kernel runs",
                         about(charge.calls, "copy", "copies"), each,
                         std::llround(charge.calls) == 1 ? "moves" : "move", charge.bytes / 1e6);
    case blame::Cause::allocation: {
      std::string text =
          fmt::format("{}{} to allocate or free memory", about(charge.calls, "call", "calls"), each);
      for (const blame::Citation& other : charge.also)
        text += (&other == &charge.also.front() ? ", also at " : " and ") + place_of(other);
      return text;
    }
    case blame::Cause::setup: return "code is compiled or loaded" + further_in(charge);
    default:
      if (!charge.is_running.has_value() && !charge.library.empty())
        return "the thread is" + further_in(charge);
      return charge.line.is_inferred ? "the host runs this, the only statement between two CUDA calls"
                                     : "the host runs its own code" + further_in(charge);
  }
}

std::string_view advice_for(const blame::Charge& charge) {
  if (charge.may_await_gil)
    return "See whether another thread runs Python meanwhile, and move that to a process.";
  switch (charge.cause) {
    case blame::Cause::launches: return "Fuse the kernels, or replay them as a CUDA graph.";
    case blame::Cause::wait:
      return charge.is_hidden ? "Keep the value on the GPU, or fetch it less often." : "Wait less often.";
    case blame::Cause::loader: return "Give the DataLoader more workers, or do less for each item.";
    case blame::Cause::setup:
      return "Keep shapes and functions the same from step to step, so that compiled code serves again.";
    case blame::Cause::gc: return "Keep fewer objects alive, or call gc.freeze() after start-up.";
    case blame::Cause::pageable_copy:
      return "Pin that memory and copy on another stream, or keep the data on the GPU.";
    case blame::Cause::allocation:
      return "Allocate once and reuse the memory; in a framework, do not empty its pool.";
    case blame::Cause::host:
    case blame::Cause::blocked: return "Shorten it, or launch the next work before it.";
    default: return {};
  }
}

std::string slow_steps_in_words(const blame::Profile& profile) {
  if (!profile.slow) return {};
  const blame::Breakdown& slow = *profile.slow;
  std::string opening = fmt::format("{} {} more",
                                    profile.slow_period > 0
                                        ? fmt::format("Every {} step takes", ordinal(profile.slow_period))
                                        : fmt::format("{} of {} steps {}", slow.count, grouped(profile.steps),
                                                      slow.count == 1 ? "takes" : "take"),
                                    format_duration(slow.length));
  const Duration idle = slow.charges.empty() ? 0ns : slow.charges.front().idle;
  if (slow.unexplained > std::max(idle, slow.busy))
    return opening + ", in which submitted work does not start: another process may have the GPU.";
  if (slow.busy > idle && !slow.usages.lines.empty()) {
    const std::string line = quote_of(slow.usages.lines.front().line);
    return fmt::format("{}: {} is more GPU work{}.", opening, format_duration(slow.busy),
                       line.empty() ? "" : ", most of all from " + line);
  }
  if (slow.charges.empty()) return opening + ".";
  return opening + ". " + main_charge_in_words(slow.charges.front(), slow.length);
}

std::string lateness_in_words(const Trace& trace, const blame::Collective& collective) {
  if (!collective.is_held_up) return {};
  return fmt::format(
      "Of the {} that {} spends in {}, {} is waiting for {}{}.", format_duration(collective.length),
      name_of_process(trace, collective.process),
      collective.line.at ? quote_of(collective.line) : "a collective", format_duration(collective.waiting),
      name_of_process(trace, collective.late),
      collective.late_from.at ? ", which comes late from " + quote_of(collective.late_from) : "");
}

}  // namespace truelap::wording
