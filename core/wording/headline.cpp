#include "core/wording/headline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/analysis/findings/catalogue.h"
#include "core/model/text.h"
#include "core/wording/figures.h"
#include "core/wording/findings.h"
#include "core/wording/left_out.h"

namespace truelap::wording {
namespace {

std::string verdicts_in_words(const std::vector<const Stopwatch*>& worst, std::uint64_t kernels) {
  if (worst.empty()) {
    return kernels == 0
               ? "Nothing to judge: no stopwatch and no kernel was recorded."
               : fmt::format("No stopwatch to judge; {}.", counted(kernels, "kernel ran", "kernels ran"));
  }
  std::map<Verdict, std::size_t, std::greater<>> counts;
  for (const Stopwatch* stopwatch : worst) ++counts[stopwatch->verdict];
  const auto [verdict, count] = *counts.begin();
  if (counts.size() == 1) {
    return count == 1 ? fmt::format("The one stopwatch is {}.", name_of(verdict))
                      : fmt::format("{} stopwatches are {}.",
                                    count == 2 ? "Both" : fmt::format("All {}", count), name_of(verdict));
  }
  std::vector<std::string> rest;
  for (auto other = std::next(counts.begin()); other != counts.end(); ++other) {
    rest.push_back(
        fmt::format("{} {} {}", other->second, other->second == 1 ? "is" : "are", name_of(other->first)));
  }
  return fmt::format("{} of {} stopwatches {} {}; {}.", count, worst.size(), count == 1 ? "is" : "are",
                     name_of(verdict), fmt::join(rest, ", "));
}

/// " Its title." if any of the stopwatches has the finding.
std::string mention(const report::Report& report, std::string_view id) {
  for (const report::RunReport& run : report.runs) {
    for (const Stopwatch& stopwatch : run.analysis.stopwatches) {
      const auto found = std::ranges::find(stopwatch.findings, id, &Finding::id);
      if (found != stopwatch.findings.end() && stopwatch.owner == Owner::user)
        return fmt::format(" {}.", title_of(*found));
    }
  }
  return {};
}

/// What the program publishes matters more than the reading behind it.
std::string flawed_figure(const report::Report& report) {
  for (const report::RunReport& run : report.runs) {
    // The last is likeliest to be the result.
    const auto found =
        std::find_if(run.analysis.figures.rbegin(), run.analysis.figures.rend(),
                     [](const Figure& one) { return !one.is_time && one.rests_on_wrong_reading(); });
    if (found != run.analysis.figures.rend()) return flaw_in_words(*found) + " ";
  }
  return {};
}

/// A mistake that leaves a timer `mixed` would be lost among the others that are.
std::string mention_leading(const std::vector<const Stopwatch*>& worst) {
  const auto found =
      std::ranges::find_if(worst, [](const Stopwatch* one) { return one->leading() != nullptr; });
  if (found == worst.end()) return {};
  return fmt::format(
      " {} {}.", worst.size() == 1 ? "It" : "A mixed one",
      (*found)->leading()->id == "nothing-ran" ? "holds no kernel" : "does not wait for its work");
}

}  // namespace

std::string headline_of(const report::Report& report) {
  const std::vector<const Stopwatch*> worst = worst_of_each(report);
  std::string text =
      flawed_figure(report) + verdicts_in_words(worst, report.summary.kernels) + mention_leading(worst);
  for (const findings::Entry& entry : findings::catalogue()) {
    if (entry.is_headline) text += mention(report, entry.id);
  }
  return text + (report.summary.complete ? "" : " The capture is incomplete.") +
         mention(report, "multimodal");
}

std::string headline_of(const report::RunReport& run) {
  std::vector<const Stopwatch*> all;
  all.reserve(run.order.size());
  for (const StopwatchId id : run.order) all.push_back(&run.analysis.stopwatches[id]);
  return verdicts_in_words(all, run.trace().operations.size());
}

std::string describe_run(const Trace& trace) {
  std::set<std::string> devices;
  for (const Stream& stream : trace.streams) devices.insert(trace.devices[stream.device].name);
  if (devices.empty() && !trace.devices.empty()) devices.insert(trace.devices.front().name);
  devices.erase("");
  const std::string what =
      trace.info.command.empty() ? trace.info.tool : fmt::format("{}", fmt::join(trace.info.command, " "));
  return devices.empty() ? what : fmt::format("{} on {}", what, fmt::join(devices, " and "));
}

std::vector<Notice> notices_of(const report::RunReport& run) {
  const Analysis& analysis = run.analysis;
  const Trace& trace = run.trace();
  std::vector<Notice> notices = trace.notices;
  notices.insert(notices.end(), analysis.notices.begin(), analysis.notices.end());
  if (trace.info.synthetic)
    notices.push_back(
        {"synthetic", "This trace is synthetic: it was made up for a test, and no GPU ran it."});
  if (const std::uint64_t lost = lost_records(trace); lost > 0) {
    notices.push_back({"lost-records", fmt::format("{} lost. Readings from that time get no verdict.",
                                                   counted(lost, "record was", "records were"))});
  } else if (!trace.info.complete) {
    notices.push_back(
        {"incomplete", "The run is incomplete: it was cut short, or something is missing from it."});
  }
  if (run.order.empty() && !trace.calls.empty() && trace.info.complete && trace.info.kind == RunKind::traced)
    notices.push_back({"no-stopwatch", why_no_stopwatch(analysis)});
  if (std::ranges::any_of(run.order, [&](StopwatchId id) { return analysis.stopwatches[id].lacks_lines(); }))
    notices.push_back({"no-lines", "Compile with -g to see source lines. It does not change the code."});
  if (run.unmatched_kernels > 0) {
    notices.push_back({"unmatched-kernels",
                       fmt::format("{} of this file matched no traced kernel, or more than one, by name and "
                                   "launch shape.",
                                   counted(run.unmatched_kernels, "kernel", "kernels"))});
  }
  return notices;
}

}  // namespace truelap::wording
