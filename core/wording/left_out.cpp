#include "core/wording/left_out.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/model/text.h"

namespace truelap::wording {
namespace {

using Reason = spans::SetAside::Reason;

/// " (torch, tqdm, ...)": enough to recognise them by.
std::string in_brackets(const std::vector<std::string>& all) {
  constexpr std::size_t most = 3;
  std::vector<std::string> names;
  for (const std::string& name : all) {
    if (name.empty() || std::ranges::count(names, name) > 0) continue;
    names.push_back(names.size() == most ? "..." : name);
    if (names.size() > most) break;
  }
  return names.empty() ? "" : fmt::format(" ({})", fmt::join(names, ", "));
}

std::vector<std::string> reads_in_words(const spans::Spans& spans) {
  constexpr std::array phrases{"by libraries", "in signal handlers", "to seed random numbers",
                               "to check deadlines"};
  std::map<Reason, std::pair<std::uint64_t, std::vector<std::string>>> by_reason;
  for (const spans::SetAside& some : spans.set_aside) {
    by_reason[some.reason].first += some.reads;
    by_reason[some.reason].second.push_back(some.library);
  }
  std::vector<std::string> parts;
  parts.reserve(by_reason.size());
  for (const auto& [reason, some] : by_reason) {
    parts.push_back(fmt::format("{} {}{}", counted(some.first, "clock read", "clock reads"),
                                phrases[static_cast<std::size_t>(reason)], in_brackets(some.second)));
  }
  return parts;
}

}  // namespace

std::string_view name_of(Reason reason) {
  constexpr std::array names{"library", "signal-handler", "seed", "deadline"};
  return names[static_cast<std::size_t>(reason)];
}

std::string left_out_of(const Analysis& analysis) {
  const spans::Spans& spans = analysis.spans();
  std::vector<std::string> libraries, parts;
  for (const Stopwatch& stopwatch : analysis.stopwatches) {
    if (stopwatch.owner == Owner::library) libraries.push_back(spans.sites->library_at(stopwatch.stop.site));
  }
  if (!libraries.empty()) {
    parts.push_back(counted(libraries.size(), "timer that a library keeps for itself",
                            "timers that libraries keep for themselves") +
                    in_brackets(libraries));
  }
  if (spans.host_only_timers > 0 && analysis.trace->info.kind != RunKind::imported)
    parts.push_back(counted(spans.host_only_timers, "timer", "timers") +
                    " with no launch, copy or wait inside");
  // Beside a stopwatch that was found, nobody misses these.
  if (libraries.size() == analysis.stopwatches.size())
    std::ranges::move(reads_in_words(spans), std::back_inserter(parts));
  return parts.empty() ? "" : fmt::format("Left out: {}.", fmt::join(parts, "; "));
}

std::string why_no_stopwatch(const Analysis& analysis) {
  if (!analysis.spans().clock_sites.empty()) {
    return "The program read no event times, and no two of its clock reads seem to time GPU work. Name a "
           "pair with "
           "--pair START,STOP.";
  }
  const Trace& trace = *analysis.trace;
  if (std::ranges::count(trace.gaps, GapKind::paused, &Gap::kind) > 0 && !trace.operations.empty())
    return "No timer was seen. A reading needs its start, its stop and their difference all inside the "
           "recorded stretch.";
  return fmt::format("{} Truelap cannot see rdtsc, or clocks read on the GPU.",
                     analysis.trace->clock_reads.empty() && analysis.stopwatches.empty()
                         ? "No event time or host clock was seen to be read."
                         : "Clocks were read, but none for a timer of the program's own.");
}

}  // namespace truelap::wording
